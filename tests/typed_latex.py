"""Typed terms in LaTeX, in the varied ways of authors. It shares nothing with the typesetter."""

from numerics.terms.sorts import Array, Fn, Sort
from numerics.terms.tree import ONE, Op, flatten, open_function

SUM, OPEN, PRODUCT, POWER, ATOM = range(5)  # what is OPEN would take in a factor after it
SPELLINGS = {
    "s": ("s", r"\beta", r"\eta", "L"),
    "t": ("t", r"\lambda", "K", r"\gamma"),
    "n": ("n", "n", "N", "T"),
    "x": ("x", "x", r"\theta", r"\mathbf{x}"),
    "y": ("y", "w", r"\hat{y}", r"\mu"),
    "A": ("A", "A", r"\Sigma", r"\mathbf{A}"),
    "B": ("B", "H", "Q"),
    "a": ("a", r"\alpha", "r"),
    "X": ("X", "X", r"\xi"),
    "f": ("f", r"\phi"),
    "h": ("h", r"\Phi", "S", r"\bar{u}"),
}
_SIGNS = {
    Op.EQ: ("=",),
    Op.EQUAL: ("=",),
    Op.NE: (r"\ne", r"\neq"),
    Op.LT: ("<",),
    Op.GT: (">",),
    Op.LE: (r"\le", r"\leq", r"\leqslant"),
    Op.GE: (r"\ge", r"\geq"),
}
_MEANS = (r"\mathbb{E}", r"\mathbb{E}", r"\mathbf{E}", r"\operatorname{E}")


def _ends_in_an_operator_without(k, body):
    """As in ∏ a_k Σ b_j, which by custom is a product times a sum."""
    last = list(flatten(Op.MUL, body))[-1]
    return last != body and last.op in (Op.SUM, Op.PRODUCT, Op.MAXIMUM) and k not in last.names


class Unprintable(Exception):
    pass


class Writer:
    def __init__(self, random):
        self.random, self.bound, self.spelt = random, {}, {}
        self.transpose = self.one(r"\top", r"{\top}", r"{\mathsf{T}}", r"\intercal", "T")
        self.mean = self.one(*_MEANS)

    def one(self, *options):
        return self.random.choice(options)

    def name(self, x):
        if x in self.bound:
            return self.bound[x]
        if x.label not in self.spelt:
            options = SPELLINGS.get(x.label, (x.label,))
            self.spelt[x.label] = self.one(*(own for own in options if own != self.transpose))
        return self.spelt[x.label]

    def declaration(self, x):
        def space(own):
            if isinstance(own, Array):
                sizes = r" \times ".join(own.dimensions)
                return rf"\mathbb{{R}}^{{{sizes}}}"
            return {Sort.INTEGER: r"\mathbb{Z}", Sort.OUTCOME: r"\Omega"}.get(own, r"\mathbb{R}")

        takes, gives = (x.sort.takes, x.sort.gives) if isinstance(x.sort, Fn) else ((), x.sort)
        indices = "ik"[: takes.count(Sort.INTEGER)]
        head = self.name(x) + (f"_{{{','.join(indices)}}}" if indices else "")
        head = "".join(rf"\forall {i}: " for i in indices) + head
        if gives is Sort.TRUTH:
            return rf"{head} \subseteq \Omega"
        if takes[len(indices) :]:
            return head + self.one(r" \colon ", ": ") + rf"{space(takes[-1])} \to {space(gives)}"
        return rf"{head} \in {space(gives)}"

    def text(self, term, level=SUM):
        text, own = self._written(term)
        return text if own >= level else self._grouped(text)

    def _grouped(self, text):
        return self.one("(%s)", "(%s)", r"\left(%s\right)", r"\bigl(%s\bigr)") % text

    def _script(self, text):
        return text + " " if len(text) == 1 and self.one(True, False) else f"{{{text}}}"

    def _written(self, term):
        op, args = term.op, term.args
        if op in _SIGNS:
            return f"{self.text(args[0])} {self.one(*_SIGNS[op])} {self.text(args[1])}", SUM
        write = getattr(self, "_" + (term.value if op is Op.NAMED else op.name).lower(), None)
        if write is None:
            raise Unprintable
        return write(*args[1:]) if op is Op.NAMED else write(*args) if args else write(term)

    def _name(self, x):
        return self.name(x), ATOM

    def _number(self, term):
        size = abs(term.value)
        if size.q == 1:
            text, level = str(size), ATOM
        else:
            text, level = self.one(r"\frac{1}{2}", r"\tfrac12", "0.5"), PRODUCT
        return ("-" + text, SUM) if term.value < 0 else (text, level)

    def _identity(self, term):
        return self.one("I", f"I_{term.sort.rows}"), POWER

    def _apply(self, head, *args):
        kinds = list(zip(head.sort.takes, args, strict=True))
        indices = ",".join(self.text(arg) for own, arg in kinds if own is Sort.INTEGER)
        points = [arg for own, arg in kinds if own not in (Sort.INTEGER, Sort.OUTCOME)]
        text = self.name(head) + (f"_{self._script(indices)}" if indices else "")
        return text + "".join(self._grouped(self.text(x)) for x in points), ATOM

    def _add(self, left, right):
        if right.op is Op.NEG:
            return f"{self.text(left)} - {self.text(right.args[0], OPEN)}", SUM
        return f"{self.text(left)} + {self.text(right, OPEN)}", SUM

    def _neg(self, term):
        return "-" + self.text(term, OPEN), SUM

    def _mul(self, left, right):
        first, (second, level) = self.text(left, PRODUCT), self._written(right)
        if level == SUM or right.op is Op.DIV:
            second, level = self._grouped(second), ATOM
        are_arrays = all(isinstance(x.sort, Array) for x in (left, right))
        is_inner = any(x.op in (Op.MATMUL, Op.MUL) for x in (left, right))
        if second[0].isdigit() or second.startswith((r"\frac", r"\tfrac")):
            sign = self.one(r" \cdot ", r" \cdot " if right.sort is Sort.INTEGER else r" \times ")
            if are_arrays or is_inner:
                first, second, sign = self._grouped(first), self._grouped(second), " "
        else:
            sign = self.one(" ", " ", r"\, ", " " if is_inner else r" \cdot ")
        return first + sign + second, min(level, PRODUCT)

    def _matmul(self, left, right):
        if left.op is Op.TRANSPOSE and right.sort.is_column and left.sort.rows is None:
            if self.one(True, False):
                inside = f"{self.text(left.args[0])}, {self.text(right)}"
                return self.one(
                    r"\langle %s \rangle", r"\left\langle %s\right\rangle"
                ) % inside, ATOM
        return self._mul(left, right)

    def _div(self, left, right):
        if self.one(True, True, False):
            return rf"\frac{{{self.text(left)}}}{{{self.text(right)}}}", PRODUCT
        return f"{self.text(left, PRODUCT)} / {self.text(right, POWER)}", OPEN

    def _raised(self, base, exponent):
        return f"{self.text(base, ATOM)}^{exponent} ", POWER

    def _integer_pow(self, base, exponent):
        if (text := self.text(exponent)) == "T":
            raise Unprintable
        return self._raised(base, self._script(text))

    def _transpose(self, term):
        if term.op is Op.INVERSE and self.transpose == r"\top":
            return self._raised(term.args[0], r"{-\top}")
        return self._raised(term, self.transpose)

    def _inverse(self, term):
        return self._raised(term, "{-1}")

    def _called(self, word, term):
        text, level = self._written(term)
        if level == ATOM and not text.startswith(("(", "|", r"\|", r"\l")) and self.one(0, 1):
            return f"{word} {text}", OPEN
        return word + self._grouped(text), self.one(OPEN, PRODUCT)

    def _exp(self, term):
        return self.one((f"e^{{{self.text(term)}}}", POWER), self._called(r"\exp", term))

    def _log(self, term):
        return self._called(self.one(r"\log", r"\ln"), term)

    def _sin(self, term):
        return self._called(r"\sin", term)

    def _trace(self, term):
        return self._called(self.one(r"\operatorname{tr}", r"\mathrm{Tr}"), term)

    def _det(self, term):
        return self._called(r"\det", term)

    def _sqrt(self, term):
        return rf"\sqrt{{{self.text(term)}}}", POWER

    def _abs(self, term):
        return self.one("|%s|", r"\left|%s\right|", r"\lvert %s\rvert ") % self.text(term), ATOM

    def _floor(self, term):
        return rf"\lfloor {self.text(term)} \rfloor ", ATOM

    def _pair(self, word, *args):
        return word + self.one("(%s)", r"\{%s\}") % ", ".join(map(self.text, args)), PRODUCT

    def _max(self, *args):
        return self._pair(r"\max", *args)

    def _min(self, *args):
        return self._pair(r"\min", *args)

    def _bars(self, term, *subscripts):
        bars = self.one(r"\|%s\|", r"\lVert %s\rVert ", r"\left\|%s\right\|")
        return bars % self.text(term) + self.one(*subscripts), ATOM

    def _norm(self, term):
        if term.sort.dimensions[1:]:
            return self._bars(term, "_F ", r"_{\mathrm{F}}")
        return self._bars(term, "", "_2 ", "_{2}")

    def _operator_norm(self, term):
        if not term.sort.dimensions[1:]:
            return self._norm(term)
        return self._bars(term, "", "_2 ", r"_{\mathrm{op}}")

    def _norm1(self, term):
        return self._bars(term, "_1 ")

    def _norm_oo(self, term):
        return self._bars(term, r"_\infty ", r"_{\infty}")

    def _entry(self, array, *indices):
        head = (
            self.name(array) if array.op is Op.NAME else self.one("(%s)", "[%s]") % self.text(array)
        )
        texts = list(map(self.text, indices))
        sign = self.one("", ",") if all(len(text) == 1 for text in texts) else ","
        return f"{head}_{self._script(sign.join(texts))}", ATOM

    def _ranged(self, word, fn, first, last):
        """The variable takes any letter that the body does not use for something else."""
        k, body = open_function(fn)
        taken = {self.name(x) for x in fn.names | first.names | last.names}
        free = [letter for letter in ("i", "i", "k", "k", r"\ell", "m", "t") if letter not in taken]
        if not free:
            raise Unprintable
        letter = self.bound[k] = self.one(*free)
        low, high = self.text(first), self.text(last)
        ranges = [f"_{{{letter}={low}}}^{self._script(high)}"] * 3
        ranges += [rf"_{{{low} \le {letter} \le {high}}}"]
        ranges += [rf"_{{{letter} \in \{{{low}, \dots, {high}\}}}}"]
        if first == ONE:
            ranges += [rf"_{{{letter} \in [{high}]}}"]
        inside = self.text(body, OPEN)
        if not word.startswith(r"\sum") and _ends_in_an_operator_without(k, body):
            inside = self._grouped(inside)
        return f"{word}{self.one(*ranges)} {inside}", OPEN

    def _sum(self, *args):
        return self._ranged(self.one(r"\sum", r"\sum\limits"), *args)

    def _product(self, *args):
        return self._ranged(r"\prod", *args)

    def _maximum(self, *args):
        return self._ranged(r"\max", *args)

    def _averaged(self, word, inside):
        return word + self.one("[%s]", r"\left[%s\right]", "(%s)") % inside, PRODUCT

    def _mean(self, fn):
        return self._averaged(self.mean, self.text(open_function(fn)[1]))

    def _conditional(self, fn, _):
        value, *given = open_function(fn)[1].args
        if any(y.sort is Sort.TRUTH for y in given):  # that would be a mean over one event
            raise Unprintable
        bar = self.one(r" \mid ", r" \,|\, ")
        return self._averaged(self.mean, self.text(value) + bar + ", ".join(map(self.text, given)))

    def _var(self, fn):
        word = self.one(r"\operatorname{Var}", r"\mathrm{Var}")
        return self._averaged(word, self.text(open_function(fn)[1]))

    def _p(self, fn):
        return self._averaged(self.one(r"\mathbb{P}", r"\Pr"), self.text(open_function(fn)[1]))

    def _indicator(self, condition):
        form = self.one(r"\mathbf{1}\{%s\}", r"\mathbb{1}_{\{%s\}}", r"\mathbb{I}[%s]")
        return form % self.text(condition), PRODUCT

    def _cases(self, condition, chosen, other):
        rows = self.text(chosen), self.text(condition), self.text(other)
        form = r"\begin{cases} %s & \text{if } %s \\ %s & \text{otherwise} \end{cases}"
        return self._grouped(form % rows), ATOM

    def _connected(self, op, signs, args):
        parts = [part for arg in args for part in flatten(op, arg)]
        if any(part.op in (Op.AND, Op.OR) for part in parts):
            raise Unprintable
        return self.one(*signs).join(map(self.text, parts)), SUM

    def _and(self, *args):
        return self._connected(Op.AND, (r" \text{ and } ", r" \land "), args)

    def _or(self, *args):
        return self._connected(Op.OR, (r" \text{ or } ", r" \lor "), args)

    def _semidefinite(self, term):
        return rf"{self.text(term)} \succeq 0", SUM

    def _definite(self, term):
        return rf"{self.text(term)} \succ 0", SUM
