"""Phones, e-mail and web addresses, and bank details with their check digits."""

import re
from collections.abc import Callable, Sequence

from textmine.api import WorkspaceError

from .grammar import Reading, Rule, plain

_INN_WEIGHTS = (3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8)


def region_code(region: str) -> str:
    """The ISO 3166 code of a country that has phone numbers, or "" for the language's own."""
    if not (code := region.strip().upper()):
        return ""
    from phonenumbers import SUPPORTED_REGIONS

    code = "GB" if code == "UK" else code
    if code not in SUPPORTED_REGIONS:
        raise WorkspaceError(
            f'textmine.toml: [stages.values] has an unknown region, "{region}"',
            'give a country\'s two-letter ISO code, such as "GB", "US" or "RU"',
        )
    return code


def phone(match: re.Match[str], rule: Rule) -> Reading | None:
    """A number that is only known for a phone by the word before it may have no value."""
    import phonenumbers

    digits = re.sub(r"\(0\)|\D", "", match[0])
    international = not (match[0].lstrip("(")[0].isdecimal())
    if not 6 <= len(digits) <= 15:
        return None
    try:
        number = phonenumbers.parse("+" * international + digits, rule.grammar.region or None)
        whole = phonenumbers.is_possible_number_with_reason(number) == 0
        if whole and (international or phonenumbers.is_valid_number(number)):
            e164 = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
            return e164, {"e164": e164}
    except phonenumbers.NumberParseException:
        pass
    return ("", None) if rule.after else None


def email(match: re.Match[str], rule: Rule) -> Reading:
    user, _, domain = match[0].rpartition("@")
    address = f"{user}@{domain.lower()}"
    return address, {"address": address, "domain": domain.lower()}


def url(match: re.Match[str], rule: Rule) -> Reading:
    return match[0], {"url": match[0], "host": match["host"].lower()}


def bank(match: re.Match[str], rule: Rule) -> Reading | None:
    """A number that fails its check is an entity with no value, and only if it has a label."""
    number = re.sub("[ -]", "", plain(match["number"])).upper()
    if _CHECKS.get(rule.kind, bool)(number):
        return f"{rule.kind} {number}", {"kind": rule.kind, "number": number}
    return ("", None) if match.start("number") > match.start() else None


def _iban(number: str) -> bool:
    return int("".join(str(int(char, 36)) for char in number[4:] + number[:4])) % 97 == 1


def _inn(number: str) -> bool:
    def checks(digits: Sequence[int]) -> bool:
        weights = _INN_WEIGHTS[1 - len(digits) :]
        return sum(w * digit for w, digit in zip(weights, digits)) % 11 % 10 == digits[-1]

    digits = list(map(int, number))
    return checks(digits) and (len(digits) == 10 or checks(digits[:-1]))


def _luhn(number: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(number)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0


_CHECKS: dict[str, Callable[[str], bool]] = {
    "IBAN": _iban,
    "INN": _inn,
    "OGRN": lambda number: int(number[:-1]) % (len(number) - 2) % 10 == int(number[-1]),
    "card": _luhn,
}
