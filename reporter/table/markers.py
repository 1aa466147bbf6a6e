"""Which spellings mean that a cell is missing."""

from collections.abc import Collection

# All in lower case, as `name_key` gives them.
ALWAYS_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "null", "(null)", "<na>", "?", "\\n", "#n/a", "#na"}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
)
DASHES = frozenset({"-", "--", "–", "—", "−"})
# Among words these are levels: a veneer type can be None.
MISSING_AMONG_NUMBERS = ALWAYS_MISSING | DASHES | {"none", "missing", ".", "..", "$-", "$ -"}

_COUNTRIES = (
    "ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq br bs bt bv bw by bz "
    "ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg eh er es et fi fj fk fm fo "
    "fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht hu id ie il im in io iq ir is it je "
    "jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo "
    "mp mq mr ms mt mu mv mw mx my mz nc ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py "
    "qa re ro rs ru rw sa sb sc sd se sg sh si sj sk sl sm sn so sr ss st sv sx sy sz tc td tf tg th tj tk tl tm tn "
    "to tr tt tv tw tz ua ug um us uy uz va vc ve vg vi vn vu wf ws ye yt za zm zw"
)
_PLACES = frozenset(_COUNTRIES.split()) | {"uk", "xk", "eu", "oc", "an", "ap", "emea", "apac", "latam", "row"}
# About half of the US state codes are also country codes, so a bare majority would not do.
PLACE_SHARE = 0.9


def missing_among_words(keys: Collection[str]) -> frozenset[str]:
    """The markers for a column with these levels. NA can be Namibia or North America, and a dash a sign."""
    others = [key for key in keys if key not in ALWAYS_MISSING and key not in DASHES]
    markers = ALWAYS_MISSING if "+" in others else ALWAYS_MISSING | DASHES
    if len(others) >= 2 and sum(key in _PLACES for key in others) >= PLACE_SHARE * len(others):
        return markers - {"na"}
    return markers
