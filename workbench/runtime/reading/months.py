"""The names of months and weekdays in the common European languages."""

from __future__ import annotations

import unicodedata

# Czech, Croatian and Finnish are absent: their names begin like other months of these languages.
MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari marts april maj juni juli augusti september oktober november desember",
    "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad "
    "grudzień",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada "
    "grudnia",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
OTHER_MONTH_NAMES = {"jänner": 1, "maerz": 3, "mrz": 3, "mrt": 3}
# Without accents, and only as long dates have them: in full. "Mar" is a month.
WEEKDAY_NAMES = (
    "montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag|"
    "lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche|"
    "lunes|martes|miercoles|jueves|viernes|sabado|domingo|"
    "lunedi|martedi|mercoledi|giovedi|venerdi|sabato|domenica|"
    "maandag|dinsdag|woensdag|donderdag|vrijdag|zaterdag|zondag"
)


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", bare)


def _months_by_name() -> dict[str, int]:
    """Each name, and each start of three letters or more that only one month has."""
    full_names = list(OTHER_MONTH_NAMES.items())
    for names in MONTH_NAMES:
        full_names += [(name, month) for month, name in enumerate(names.split(), start=1)]
    months_by_start: dict[str, set[int]] = {}
    for name, month in full_names:
        for length in range(3, len(name) + 1):
            start = without_accents(name)[:length]
            months_by_start.setdefault(start, set()).add(month)
    return {start: min(months) for start, months in months_by_start.items() if len(months) == 1}


MONTHS = _months_by_name()
