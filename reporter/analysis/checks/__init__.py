"""What could make the score mislead. Each check is one file here, and its words are one macro in templates/checks/."""
