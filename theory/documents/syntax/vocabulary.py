"""The commands that a formula may use, by what they mean."""

from numerics.terms.tree import Op


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda "
    "mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta "
    "Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varPi "
    "varSigma varPhi varPsi varOmega"
)
LETTERS = GREEK | commands("ell hbar imath jmath aleph emptyset")
ACCENTS = commands("hat tilde bar vec dot ddot check breve underline mathring acute grave")
FONTS = commands("mathbf boldsymbol mathcal mathbb mathsf mathfrak mathscr mathtt")
UPRIGHT = commands("mathrm operatorname mathit")
TEXTS = commands("text textrm textup textit textbf textsf texttt textsc textnormal mbox hbox emph")
SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm", r"\it": r"\mathit"}
SWITCHES |= {r"\sf": r"\mathsf", r"\tt": r"\mathtt"}

# By width, in eighteenths of a \quad
SPACES = dict.fromkeys(commands(", thinspace"), 3) | dict.fromkeys(commands(": > medspace"), 4)
SPACES |= dict.fromkeys(commands("; thickspace"), 5) | {r"\!": -3, r"\enspace": 9, r"\enskip": 9}
SPACES |= dict.fromkeys((r"\space", "\\ ", "\\\n", "\\\t", "~"), 6)
GAPS = commands("quad qquad hfill hspace")
KERNS = commands("kern mkern hskip mskip")
SILENT = commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere "
    "allowdisplaybreaks allowbreak nobreak relax protect mathstrut strut xspace delimsize middle "
    "tiny small footnotesize scriptsize normalsize large Large huge hline noindent qed checkmark "
    "centering"
)
BREAKS = commands("displaybreak pagebreak nopagebreak linebreak nolinebreak footnotemark")
DROPPED = commands("phantom hphantom vphantom vspace color footnote index noalign mspace raisetag")
TRANSPARENT = commands(
    "boxed smash mathclap mathllap mathrlap mathop mathrel mathbin mathord mathopen mathclose "
    "mathinner ensuremath lefteqn shoveleft shoveright cramped mathnormal Aboxed"
)
COLOURED = commands("textcolor mathcolor")
SIZE_ENVIRONMENTS = "tiny scriptsize footnotesize small medsize normalsize large Large".split()
BRACED = commands("underbrace overbrace underbracket overbracket")
REFERENCES = commands("ref eqref cref Cref autoref cite citep citet")
SIZES = {f"\\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in "lrm"}
SIZES |= dict.fromkeys(commands("big Big bigg Bigg"), "")
SIZES |= {r"\left": "l", r"\right": "r", r"\mleft": "l", r"\mright": "r"}

SPELLINGS = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt \textless",
        ">": r"\gt \textgreater",
        ":=": r"\coloneqq \colonequals \coloneq \Coloneqq \triangleq ≔ ≜",
        "=:": r"\eqqcolon \equalscolon",
        ":": r"\colon \vcentcolon",
        "-": "− –",
        "'": "′ ’",
        "|": r"\vert",
        r"\|": r"\Vert ‖",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "*": r"\ast",
        "/": r"\div ÷",
        r"\cdot": r"\cdotp · ⋅",
        r"\times": "×",
        r"\dots": r"\ldots \hdots \cdots \vdots \ddots \dotsc \dotsb \dotsm … ⋯",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\hat": r"\widehat \Hat",
        r"\tilde": r"\widetilde \Tilde",
        r"\bar": r"\overline \widebar \Bar",
        r"\vec": r"\overrightarrow \Vec",
        r"\boldsymbol": r"\bm \pmb \mathbold",
        r"\not": r"\centernot",
        r"\not\implies": r"\nRightarrow ⇏",
        r"\not\iff": r"\nLeftrightarrow ⇎",
        r"\impliedby": r"\Leftarrow \Longleftarrow ⇐ ⟸",
        r"\not\impliedby": r"\nLeftarrow",
        r"\mathbb": r"\mathbbm \mathds \Bbb",
        r"\overset": r"\stackrel",
        r"\top": r"\intercal ⊤",
        r"\emptyset": r"\varnothing ∅",
        r"\infty": "∞",
        r"\in": "∈",
        r"\approx": "≈",
        r"\equiv": "≡",
        r"\sim": "∼",
        r"\simeq": "≃",
        r"\lesssim": "≲",
        r"\gtrsim": "≳",
        r"\propto": "∝",
        r"\ll": "≪",
        r"\gg": "≫",
        r"\subset": "⊂",
        r"\subseteq": "⊆",
        r"\notin": "∉",
        r"\partial": "∂",
        r"\nabla": "∇",
        r"\sum": "∑",
        r"\int": "∫",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        r"\forall": "∀",
        r"\ell": "ℓ",
        r"\varepsilon": "ε",
        r"\epsilon": "ϵ",
        r"\varphi": "φ",
        r"\phi": "ϕ",
        r"\mu": "µ",
        "\\\\": r"\cr",
    }
)

RELATIONS = {"<": Op.LT, r"\le": Op.LE, ">": Op.GT, r"\ge": Op.GE, "=": Op.EQ, r"\ne": Op.NE}
DEFINING = (":=", "=:")
INEXACT = commands(
    "approx lesssim gtrsim asymp simeq ll gg propto lessapprox gtrapprox doteq approxeq eqsim "
    "fallingdotseq risingdotseq thickapprox lll ggg"
)
OTHER_RELATIONS = commands(
    "in notin ni subset subseteq subsetneq supset supseteq sim to mapsto gets leftarrow equiv cong "
    "preceq succeq prec succ succcurlyeq preccurlyeq perp nleq ngeq nless ngtr downarrow uparrow "
    "searrow nearrow rightsquigarrow leadsto hookrightarrow rightharpoonup impliedby "
    "lneq gneq lneqq gneqq lessgtr gtrless eqslantless eqslantgtr nleqslant ngeqslant sqsubseteq "
    "sqsupseteq supsetneq subsetneqq nsubseteq nsupseteq nsim ncong nprec nsucc npreceq nsucceq "
    "precsim succsim trianglelefteq trianglerighteq models vdash longmapsto longleftarrow "
    "leftrightarrow longleftrightarrow nrightarrow twoheadrightarrow "
    "relation"  # a sign that \overset has changed, with the two as its scripts
)
INFERENCES = (r"\implies", r"\iff")
_PLAIN_SIGNS = {*RELATIONS, *DEFINING, *INEXACT, *OTHER_RELATIONS}
NEGATED = {sign: rf"\not{sign}" for sign in (*_PLAIN_SIGNS, *INFERENCES)} | {"=": r"\ne"}
ALL_RELATIONS = frozenset({*_PLAIN_SIGNS, *NEGATED.values()})
CONNECTIVES = {r"\because": "since", r"\therefore": "therefore", r"\land": "and", r"\lor": "or"}

BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\langle": r"\rangle"}
BRACKETS |= {r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
BRACKETS |= {r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
ROUND = ("(", "[", r"\{")
FENCES = ("[", r"\{", r"\|")  # which a text may give a meaning of its own
SIGNS = ("+", "-")
TIMES = (r"\cdot", r"\times", "*")
NUMERAL_COMMA = "{,}"  # between thousands, or before decimals
LATTICE = {r"\vee": Op.MAX, r"\wedge": Op.MIN}
OTHER_OPERATIONS = commands(
    "circ otimes odot oplus star bullet cup cap setminus backslash bmod oslash"
)
# It is not settled whether these bind more tightly than a sum.
LOOSE_OPERATIONS = commands("oplus cup cap setminus backslash bmod")
INFIX_WORDS = {"mod", "modulo", "div", "rem", "choose", "xor", "and", "or", "if", "iff", "not"}
OPERATORS = frozenset({*SIGNS, *TIMES, "/", *LATTICE, *OTHER_OPERATIONS, r"\pm", r"\mp"})

FUNCTIONS = commands("log ln exp sin cos tan cot sec csc sinh cosh tanh coth arctan arcsin arccos")
OPAQUE_FUNCTIONS = commands("det dim ker deg gcd lg Re Im arg angle")
EXTREMA = commands("max min sup inf")
OTHER_BINDERS = commands("prod limsup liminf bigcup bigcap bigoplus bigotimes argmin argmax")
BINDERS = EXTREMA | OTHER_BINDERS | commands("sum lim int iint oint")
# Typed without a backslash, these are still functions when a bracket follows.
BARE = {name[1:] for name in FUNCTIONS | EXTREMA} | {"sqrt", "abs"}
WORDS = {"Var", "Cov", "Pr", "tr", "Tr", "det", "KL", "sgn"}
SHORT_WORDS = {"if", "iff", "for", "and", "or", "not", "mod", "all"}  # which are no products

EXPECTATIONS = (r"\mathbb{E}", r"\mathbf{E}", r"\boldsymbol{E}", r"\mathsf{E}", r"\mathrm{E}")
PROBABILITIES = (r"\mathbb{P}", r"\Pr", r"\mathrm{Pr}", r"\mathrm{P}", r"\mathrm{Prob}")
INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\boldsymbol{1}", r"\mathbb{I}")
TRACES = (r"\mathrm{tr}", r"\mathrm{Tr}", r"\mathrm{trace}")
VARIANCES = (r"\mathrm{Var}", r"\mathrm{var}")
TRANSPOSES = (r"\top", r"\mathsf{T}", r"\mathrm{T}")
ROW_ENVIRONMENTS = ("aligned", "split", "gathered", "alignedat", "multlined")

DECORATIONS = ACCENTS | FONTS
LABELS = frozenset({"*", "+", "-", *commands("star dagger circ perp infty sharp natural flat #")})
KNOWN = frozenset(
    {*ALL_RELATIONS, *INFERENCES, *OPERATORS, *BRACKETS, *BRACKETS.values(), *LABELS, *LETTERS}
    | {*FUNCTIONS, *OPAQUE_FUNCTIONS, *BINDERS, *DECORATIONS, "\\\\", r"\|"}
    | commands("frac binom sqrt dots top mid nabla partial forall exists substack prime Pr % neg")
)
MEANS = frozenset({*EXPECTATIONS, *VARIANCES, *PROBABILITIES})
ORDERS = frozenset({"<", r"\le", ">", r"\ge"})
