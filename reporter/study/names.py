"""What a column's name suggests. A name alone decides nothing: the values must agree."""

import re
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


REGISTERS = word_set("identifier serial ssn vin isbn mrn")
IDENTIFIER = REGISTERS | word_set("id uuid guid key ref reference #")
NUMBER_SIGN = word_set("no nr num number nbr code")
ROW_NUMBER = word_set("index idx row rownum rownames unnamed obs observation order instant record seq sl sno")
# Things that are observed repeatedly, and that new data would bring more of.
ENTITY = word_set(
    "subject subj patient participant person customer client user member host student pupil employee account "
    "household respondent player driver animal individual email donor borrower device"
)
# Entities too, but only with "id" or "no": alone, "loan" is an amount.
NUMBERED = word_set(
    "policy loan meter contract order invoice claim case serial store site machine vehicle listing item product"
)
DESCRIPTIVE = word_set(
    "type category cat class subclass group kind status region district zone area state county country city segment "
    "channel department dept division model brand make colour color origin season weather sector industry gender sex "
    "race method currency language neighborhood neighbourhood location ward borough cluster"
)
CODE = word_set(
    "code cd type category class subclass kind status region district zone segment channel department dept origin "
    "season sector industry race ethnicity occupation ward borough cluster county state colour color"
)
POSTAL = word_set("zip zipcode postcode postal postalcode plz pincode fips")
MONTH = word_set("month mo mnth mth mon monat mois mes")
WEEKDAY = word_set("weekday dow wday dayofweek")
QUARTER = word_set("quarter qtr quartal trimestre")
WEEK = word_set("week wk woche semaine semana")
DAY = word_set("day tag jour día dia")
HOUR = word_set("hour hr stunde heure hora")
YEAR = word_set("year yr jahr année año ano")
# What may stand beside "year" in the name of a column that dates the row itself.
EVENT = word_set("of sold sale sales order transaction fiscal calendar survey report reporting observation visit")
TIME = YEAR | QUARTER | MONTH | WEEK | DAY | HOUR | word_set("t time period wave round step timestep timepoint")
# A year with one of these is a trait of the thing, and a counter with one of the second runs through space.
MAKING = word_set("built build made make model manufacture manufactured construction birth born vintage founded")
SPACE = word_set("floor storey row col column position depth altitude coord coordinate")
DATE = word_set("date dt datum fecha datetime timestamp ts")
MOMENTS = word_set(
    "when sold created updated modified opened closed hired joined listed started ended ordered submitted born due"
)
PERIOD = word_set("period day month yearmonth yyyymm")
# Words that make a whole number an amount, whatever else the name says.
AMOUNT = word_set(
    "count cnt n total sum size amount qty quantity per avg mean average median rate ratio pct percent share score "
    "price cost income population pop sales revenue value length area distance age years months days weeks hours "
    "minutes seconds weight height dose level rank rating salary time duration since temperature"
)
RATE = word_set("per rate unit ratio avg average each hourly daily pct percent price cost wage")
PERCENT = word_set("pct percent percentage")
SHARE = PERCENT | word_set("discount disc tax vat margin markup rate")
SEQUENCE = YEAR | word_set("day week month t x period step hour minute")
CONTACT = word_set(
    "address addr email mail phone telephone tel mobile cellphone fax whatsapp url link website adresse anschrift "
    "telefon téléphone telefono teléfono direccion dirección correo courriel"
)
PEOPLE = (ENTITY - {"animal", "device"}) | word_set(
    "emp cust mgr leader foreman staff worker manager supervisor boss agent rep representative salesperson salesman "
    "seller buyer owner tenant landlord guest passenger applicant candidate author artist actor director doctor "
    "physician surgeon nurse therapist teacher tutor instructor professor coach referee athlete runner rider operator "
    "technician engineer cashier clerk consultant advisor adviser broker lawyer officer inspector interviewer "
    "reviewer assignee recipient sender caller contact holder cardholder policyholder payee beneficiary spouse father "
    "mother child who kunde mitarbeiter verkäufer cliente empleado paciente vendedor employé salarié vendeur"
)
PERSONAL_DETAILS = word_set(
    "fname lname surname forename firstname lastname fullname nickname username login initials passport iban ip "
    "vorname nachname nom prénom prenom nombre apellido apellidos nome"
)
PARTS_OF_A_NAME = word_set("your first last full family given middle maiden nick display screen legal preferred")
BIRTH = word_set("birth born")
BY_WHAT_MEANS = word_set("paid pay ship shipped sent travel win won")
_BIRTH_DATE = re.compile(r"^dob|dob$|^bda(te|y)|birthd|dateofbirth|geburts(datum|tag)|naissance|nacimiento")
THINGS = DESCRIPTIVE | word_set(
    "store shop branch product item company firm school university hospital hotel restaurant station airport team "
    "market office outlet warehouse destination cities countries club town suburb village municipality province place "
    "site park car manufacturer title variety species"
)
LATITUDE = re.compile(r"lat|latt?itude")
LONGITUDE = re.compile(r"lon|lng|long|longt?itude")
NO_TRUE_ZERO = re.compile(r"(?i:°\s?[cf]\b|[℃℉]|celsius|fahrenheit|\bdeg ?[cf]\b)")
TEMPERATURE = word_set("temp temperature")
_AFTER_THE_HEAD = IDENTIFIER | NUMBER_SIGN | word_set("line home work primary secondary main info details")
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
    """`total area`, `number of classes` or `spend to date`."""
    parts = _in_order(name)
    counts_something = len(parts) > 1 and parts[0] in NUMBER_SIGN - {"code"}
    is_a_running_total = len(parts) > 2 and parts[-2:] == ("to", "date") and parts[-3] not in ("valid", "effective")
    return bool(AMOUNT.intersection(parts)) or counts_something or is_a_running_total


def suggests_time(name: str) -> bool:
    """`wave`, `week no` or `survey round`, but not `days in hospital` or `year built`."""
    parts = words(name)
    return bool(parts & TIME) and parts <= TIME | EVENT | NUMBER_SIGN | {"id", "index", "idx"}


def says_id(name: str) -> bool:
    """`host_id`, `ID number`, `PID`, `userid`, `MRN` or `policy no`, but not `aphid` or `floor no`."""
    parts = _in_order(name) or ("",)
    stem = parts[-1].removesuffix("id")
    glued = stem != parts[-1] and (
        stem in ENTITY | NUMBERED | DESCRIPTIVE | {"uu", "gu"} or (name.endswith("ID") and len(stem) == 1)
    )
    numbered = len(parts) > 1 and parts[-2] in NUMBERED and parts[-1] in NUMBER_SIGN | {"#"}
    return "id" in (parts[0], parts[-1]) or (
        (glued or numbered or parts[-1] in REGISTERS) and not suggests_amount(name)
    )


def suggests_identifier(name: str) -> bool:
    """Weaker than `says_id`. The last word decides: "ticket no" numbers tickets, where "no rooms" counts rooms."""
    last = (_in_order(name) or ("",))[-1]
    signs = IDENTIFIER if re.search(r"\d\W*$", name) else IDENTIFIER | NUMBER_SIGN  # NO2 is a gas
    ends_in_id = last.endswith("id") and not _ENDS_IN_ID_BY_CHANCE.fullmatch(last)
    return says_id(name) or ((last in signs or ends_in_id) and not suggests_amount(name))


def suggests_entity(name: str) -> bool:
    """`patient`, `host_id` or `customerid`, but not `patient_age` or `customer type`."""
    parts = {part.removesuffix("id") for part in words(name)} - {""}
    return bool(parts & ENTITY) and parts <= ENTITY | IDENTIFIER | NUMBER_SIGN | {"name"}


def suggests_contact(name: str) -> bool:
    """`phone` or `mobile no`, but not `mobile subscribers`."""
    return head_word(name) in CONTACT


def suggests_phone(name: str) -> bool:
    """Over long numbers, where a `cell` is no part of a body or a grid."""
    return suggests_contact(name) or head_word(name) == "cell"


def suggests_person(name: str) -> bool:
    """`employee`, `host_name`, `customerid`, `phone` or `sold by`, but not `customer type` or `store name`."""
    parts = _in_order(name)
    head = head_word(name)
    says_who = parts[-1:] == ("by",) and parts[0] not in BY_WHAT_MEANS
    if says_who or {"assigned", "to"} <= set(parts) or {"ssn", "mrn"} & set(parts):
        return True
    if head in ("name", "names"):
        stands_alone = len(_in_order(_without_asides(name))) == 1
        return stands_alone or bool(set(parts) & (PEOPLE | PARTS_OF_A_NAME))
    if head in CONTACT | PERSONAL_DETAILS:
        return True
    stems = {head.removesuffix(ending) for ending in ("s", "id", "name")}
    is_a_kind_of_them = parts[1:2] == ("of",) and parts[0] != "name"  # type of customer, number of guests
    return bool(stems & PEOPLE) and not is_a_kind_of_them


def says_birth_date(name: str) -> bool:
    """However it is spaced: `DoB`, `D.O.B.` or `birth_date`."""
    return bool(_BIRTH_DATE.search("".join(_in_order(name))))


def suggests_thing(name: str) -> bool:
    """Stores, cities and products can be called after people."""
    head = head_word(re.sub(r"(?i)[ _]?name$", "", name))
    return bool({head, head.removesuffix("s")} & THINGS) and not words(name) & PEOPLE


def head_word(name: str) -> str:
    """What the column holds: "address" for `billing address 2`, and "customer" for `customer id`."""
    parts = [part for part in _in_order(_without_asides(name)) if len(part) > 1 and part not in _AFTER_THE_HEAD]
    return parts[-1] if parts else ""


def _without_asides(name: str) -> str:
    """As in `Phone (home)`."""
    return re.sub(r"[(\[].*", "", name) or name


def says_when(name: str) -> bool:
    """`created_at`, `sold on` or just `sold`, but not `units sold`."""
    parts = _in_order(name)
    return parts[-1:] in (("at",), ("on",)) or (len(parts) == 1 and parts[0] in MOMENTS)


def suggests_position(name: str) -> bool:
    """Whether the name is that of a row's place in the file, which changes when the file is sorted."""
    parts = words(name)
    return not suggests_identifier(name) or parts <= NUMBER_SIGN | ROW_NUMBER | {"#"}
