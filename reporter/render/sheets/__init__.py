"""What each sheet of the workbook holds. One that does not apply has no lines."""
