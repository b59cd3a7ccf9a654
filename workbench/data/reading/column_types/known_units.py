"""Telling a unit from the letters of a code: 74 bhp is an amount, and 12A or 5 Series is not."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.data.reading.column_types.untyped import FEW_LEVELS
from workbench.runtime.reading.units import SPELLINGS, Quantity, unit_key


def _keys(*groups: str) -> frozenset[str]:
    return frozenset(unit_key(unit) for group in groups for unit in group.split())


KNOWN_UNITS = _keys(
    " ".join(SPELLINGS),
    "nm µm dm km2 cm2 mm2 ha hectare acre sqyd sqyard m3 ft3 cuft cl dl hl gal gallon floz",
    "µg mcg mg t ton tonne ct carat ns µs ms",
    "mph m/s knot rpm mpg km/kg l/100km g/km",
    "hp bhp ps kw mW MW gw wh kwh mWh MWh gwh j kj mJ MJ cal kcal btu kgm lb-ft",
    "a ma ah mah mV kv kva ohm Ω hz khz mhz ghz db dba lux lm",
    "pa hpa kpa MPa bar mbar psi atm mmhg ° °c °f deg degree",
    "bit byte kb mb gb tb Kb Mb Gb kib mib gib kbps mbps gbps MBps mb/s px mp dpi ppi fps",
    "bpm ppm ppb mg/dl mg/l g/l g/dl mmol/l µg/m3 kg/m2 kg/m3 pcs piece unit item",
    "мм см м км м2 г кг т л мл мин ч квт лс шт лет",  # noqa: RUF001
    "jahre monate tage std stk ans mois jours años meses días",
)
# These scale the number, so a plain number beside them is not in the same unit.
MULTIPLIERS = _keys("k M mn mio b bn thousand million billion lakh lac crore cr тыс млн млрд 万")
# Stuck to a whole number, these letters are as often a seat, a flat or a size.
CODE_LETTERS = frozenset("abcdefABCDEFGHJST")
NO_UNITS = _keys("st nd rd th am pm")


def is_known(unit: str) -> bool:
    return unit_key(unit) in KNOWN_UNITS


def is_multiplier(unit: str) -> bool:
    return unit_key(unit) in MULTIPLIERS


def are_measured(quantities: Sequence[Quantity]) -> bool:
    """Whether different cells that end in the same letters are amounts of that unit."""
    unit = quantities[0].unit
    if unit_key(unit) in NO_UNITS:
        return False
    has_fractions = any("." in each.number or "," in each.number for each in quantities)
    stands_apart = quantities[0].is_spaced or not (unit.isascii() and unit.isalpha())
    if unit in CODE_LETTERS and not (stands_apart or has_fractions):
        return False
    if unit == "s" and all(each.number.endswith("0") for each in quantities):  # 1980s, 1990s
        return stands_apart
    if is_known(unit):
        return True
    if len(unit.split()) > 1 and "per" not in unit.split():  # 12 Main Street
        return False
    if is_multiplier(unit):  # 5k and 10k are races, and 14k and 18k are gold
        return has_fractions or len(quantities) > FEW_LEVELS
    return (stands_apart or has_fractions) and len(quantities) > FEW_LEVELS
