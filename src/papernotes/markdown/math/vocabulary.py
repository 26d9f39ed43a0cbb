"""Commands that KaTeX, MathJax, Typora or a common package know, in terms the converter knows."""

_OPERATORS = {
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
    "varlimsup": r"\limsup",
    "varliminf": r"\liminf",
    "intop": r"\int",
    "smallint": r"\int",
}
_SYMBOLS = {
    "part": r"\partial",
    "thicksim": r"\sim",
    "thickapprox": r"\approx",
    "shortmid": r"\mid",
    "shortparallel": r"\parallel",
    "varpropto": r"\propto",
    "smallsetminus": r"\setminus",
    "centerdot": r"\cdot",
    "sdot": r"\cdot",
    "mapsfrom": r"\mathrel{↤}",
    "mathellipsis": r"\ldots",
    "dotsc": r"\ldots",
    "dotso": r"\ldots",
    "dotsb": r"\cdots",
    "dotsm": r"\cdots",
    "dotsi": r"\cdots",
    "enskip": r"\enspace",
    "hfill": r"\quad",
    "upmu": r"\mathrm{\mu}",
    "TeX": r"\text{TeX}",
    "LaTeX": r"\text{LaTeX}",
    "KaTeX": r"\text{KaTeX}",
}
_WRAPPERS = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "pmb": r"\boldsymbol{#1}",
    "mathds": r"\mathbb{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathsfit": r"\mathsf{#1}",
    "nicefrac": r"{}^{#1}\!/_{#2}",
    "textsuperscript": r"{}^{\text{#1}}",
    "textsubscript": r"{}_{\text{#1}}",
    "colorbox": r"\boxed{\text{#2}}",
    "fcolorbox": r"\boxed{\text{#3}}",
    "cancelto": r"\cancel{#2}^{#1}",
    # A formula never links to another site: only the text is kept.
    "href": r"{#2}",
    "url": r"\texttt{#1}",
}
_CONTENT_ONLY = (
    "ensuremath", "mathnormal", "smash", "vcenter", "mathclap", "mathllap", "mathrlap", "clap", "llap",
    "rlap", "mathlarger", "mathsmaller",
)  # fmt: skip
_WITHOUT_EFFECT = ("nobreak", "allowbreak", "protect", "centering")

COMMANDS = {
    **_OPERATORS,
    **_SYMBOLS,
    **_WRAPPERS,
    **dict.fromkeys(_CONTENT_ONLY, "{#1}"),
    **dict.fromkeys(_WITHOUT_EFFECT, ""),
}

ENVIRONMENTS = {
    "split": "aligned",
    "alignedat": "aligned",
    "alignat": "aligned",
    "eqnarray": "aligned",
    "smallmatrix": "matrix",
    "tabular": "array",
}

# Characters that the converter refuses when they are typed directly.
CHARACTERS = {
    "⊤": r"\top ",
    "⊥": r"\bot ",
    "∅": r"\emptyset ",
    "√": r"\surd ",
    "∠": r"\angle ",
    "∴": r"\therefore ",
    "∵": r"\because ",
}

# A script that wrote the note with an unescaped `\theta` or `\beta` left a control character.
CONTROL_CHARACTERS = {
    "\a": ("a", "lpha|pprox|rg|st"),
    "\b": ("b", "eta|ar|egin|oldsymbol|ig"),
    "\f": ("f", "rac|orall"),
    "\t": ("t", "heta|au|ext|imes|ilde|op"),
    "\v": ("v", "ec|arepsilon|arphi"),
}
