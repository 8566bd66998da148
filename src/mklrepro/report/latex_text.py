"""Any text as LaTeX that pdfLaTeX compiles with no package, and its width."""

import re
import unicodedata

_MATH = {"±": "pm", "×": "times", "≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "∞": "infty"}
_MATH |= {"·": "cdot", "→": "rightarrow", "µ": "mu", "‖": "|", "√": "surd", "ς": "varsigma"}
_SPELLED = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
    **{"–": "--", "—": "---", "−": "$-$", "°": r"$^\circ$", "`": r"\`{}", '"': "''"},
    **{c: f"$\\{name}$" for c, name in _MATH.items()},
    **{c: f"$^{k}$" for k, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: f"$_{k}$" for k, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
}
# Of these LaTeX's default fonts have the letters, or can put the accents on.
_BUILT_IN = set(
    "ßæÆøØœŒłŁıáàâäãåçéèêëíìîïñóòôöõúùûüýÿÁÀÂÄÃÅÇÉÈÊËÍÎÑÓÔÖÕÚÜćčďěğńňőřśşšťůűźżžČŘŚŠŻŽİ‘’“”…"
)
_LONG_WORD = 14
_MINUS = re.compile(r"(?<![^ (])-(?=\d)")
# In points, of Computer Modern at 8 pt. The first match counts.
_WIDTHS = {
    "[il.,:;'!]": 2.4,
    "[ fj-]": 2.9,
    r"[rst()\[\]I]": 3.4,
    "[0-9acegoz$/–]": 4.3,
    "[bdhknpquvxy_]": 4.8,
    "[A-LN-VX-Z+±×≥≤−w]": 6.7,
    "[%<=>m]": 7.1,
}


def latex_text(text: str) -> str:
    """Long words may break, so that none sticks out of its column."""
    pieces = (r"\allowbreak{}".join(map(_escaped, _broken(word))) for word in text.split())
    return _MINUS.sub("$-$", " ".join(pieces))


def width(text: str) -> float:
    return sum(map(_width, _MINUS.sub("−", text)))


def longest_word(text: str) -> float:
    return max((width(piece) for word in text.split() for piece in _broken(word)), default=0)


def _broken(word: str) -> list[str]:
    if len(word) <= _LONG_WORD and all(map(_is_known, word)):
        return [word]
    return re.findall(rf"[!-^`-~]{{1,{_LONG_WORD - 2}}}_?|.", word)


def _greek(c: str) -> str | None:
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(c, ""))
    if not found or not "Α" <= c <= "ω":
        return None
    name = found[2].lower().replace("lamda", "lambda")
    return f"$\\{name if found[1] == 'SMALL' else name.capitalize()}$"


def _is_known(c: str) -> bool:
    return " " <= c <= "~" or c in _BUILT_IN or c in _SPELLED or bool(_greek(c))


def _escaped(text: str) -> str:
    return "".join(_SPELLED.get(c) or _greek(c) or (c if _is_known(c) else _other(c)) for c in text)


def _other(c: str) -> str:
    """XeLaTeX and LuaLaTeX get the character, and pdfLaTeX its number."""
    return rf"\ifdefined\Umathchar {c if c.isprintable() else ''}\else(U+{ord(c):04X})\fi{{}}"


def _width(c: str) -> float:
    if not _is_known(c):
        return 46
    return next((points for pattern, points in _WIDTHS.items() if re.match(pattern, c)), 8.8)
