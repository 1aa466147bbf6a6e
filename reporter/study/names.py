"""What a column's name suggests. A name alone decides nothing: the values must agree."""

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


IDENTIFIER = _words("id uuid guid key identifier serial ssn vin isbn mrn ref reference #")
NUMBER_SIGN = _words("no nr num number nbr code")
ROW_NUMBER = _words("index idx row rownum rownames unnamed obs observation order instant record seq sl sno")
# Things that are observed repeatedly, and that new data would bring more of.
ENTITY = _words(
    "subject subj patient participant person customer client user member host student pupil employee account "
    "household respondent player driver animal individual donor borrower device"
)
DESCRIPTIVE = _words(
    "type category cat class subclass group kind status region district zone area state county country city "
    "segment channel department dept division model brand make colour color origin season weather sector industry "
    "gender sex race method currency language neighborhood neighbourhood location ward borough cluster"
)
CODE = _words(
    "code cd type category class subclass kind status region district zone segment channel department dept "
    "origin season sector industry race ethnicity occupation ward borough cluster county state colour color"
)
POSTAL = _words("zip zipcode postcode postal postalcode plz pincode fips")
MONTH = _words("month mo mnth mth mon monat mois mes")
WEEKDAY = _words("weekday dow wday dayofweek")
YEAR = _words("year yr jahr année año ano")
DATE = _words("date dt day datum fecha")
# Words that make a whole number an amount, whatever else the name says.
AMOUNT = _words(
    "count cnt n total sum size amount qty quantity per avg mean average median rate ratio pct percent share "
    "score price cost income population pop sales revenue value length area distance age years months days "
    "weeks hours minutes seconds weight height dose level rank rating salary time duration since temperature"
)
SEQUENCE = YEAR | _words("day week month t x period step hour minute")
CONTACT = _words("address addr email mail phone telephone mobile url link")
LATITUDE = re.compile(r"lat|latt?itude")
LONGITUDE = re.compile(r"lon|lng|long|longt?itude")
NO_TRUE_ZERO = re.compile(r"(?i:°\s?[cf]\b|[℃℉]|celsius|fahrenheit|\bdeg ?[cf]\b)")
TEMPERATURE = _words("temp temperature")
_ENDS_IN_ID_BY_CHANCE = re.compile(
    r".*(paid|acid|humid|lipid|grid|valid|hybrid|liquid|solid|fluid|bid|mid|aid|oid|covid|kid)"
)


@lru_cache(maxsize=4096)
def _in_order(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|#$", spaced.casefold()))


def words(name: str) -> frozenset[str]:
    """`MSSubClass` gives ms, sub and class; `subject#` gives subject and #."""
    return frozenset(_in_order(name))


def suggests_amount(name: str) -> bool:
    """`total area`, or `number of classes`."""
    parts = _in_order(name)
    return bool(AMOUNT.intersection(parts)) or (len(parts) > 1 and parts[0] in NUMBER_SIGN - {"code"})


def says_id(name: str) -> bool:
    """`host_id`, `ID number`, `PID` or `userid`, but not `paid`."""
    parts = _in_order(name) or ("",)
    glued = parts[-1].endswith("id") and not _ENDS_IN_ID_BY_CHANCE.fullmatch(parts[-1])
    return "id" in (parts[0], parts[-1]) or (glued and not suggests_amount(name))


def suggests_identifier(name: str) -> bool:
    """The last word decides: "invoice no" numbers invoices, where "no rooms" counts rooms."""
    parts = _in_order(name) or ("",)
    signs = IDENTIFIER if re.search(r"\d\W*$", name) else IDENTIFIER | NUMBER_SIGN  # NO2 is a gas
    return says_id(name) or (parts[-1] in signs and not suggests_amount(name))


def suggests_entity(name: str) -> bool:
    """`patient`, `host_id` or `customerid`, but not `patient_age` or `customer type`."""
    parts = {part.removesuffix("id") for part in words(name)} - {""}
    return bool(parts & ENTITY) and parts <= ENTITY | IDENTIFIER | NUMBER_SIGN | {"name"}


def suggests_position(name: str) -> bool:
    """Whether the name is that of a row's place in the file, which changes when the file is sorted."""
    parts = words(name)
    return not suggests_identifier(name) or parts <= NUMBER_SIGN | ROW_NUMBER | {"#"}
