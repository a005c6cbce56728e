"""The words by which a text stands behind a formula. Others in their place withhold it."""

import re

from theory.documents.prose.sentences import DISPLAY, FORMULA

FINDS = (
    r"(ha(ve|s)|gets?|obtains?|sees?|finds?|conclude|deduce|arrive|know|compute|calculate|derive|"
    r"end up)"
)
_SURELY = (
    r"(immediate|clear|easi|readi|final|similar|additional|equivalent|consequent|according|actual|"
    r"obvious|trivial|certain|sure|necessari|inevitab|direct|simp|quick|eventual|ultimate|real|"
    r"analogous|converse|automatical|natural|on|precise|explicit|previous|subsequent|app|multip|"
    r"initial|exact|strict|uniform|general|successive|inductive|recursive|formal)ly"
)
_EASY = r"(easy|straightforward|simple|trivial|routine|immediate|able|enough|sufficient|said|\w+ed)"
# As in "we rarely have", "we may get", "it is hard to obtain" and "we try to get".
UNSURE_FINDING = (
    rf"(we|one|you) (\w+ )?((?!{_SURELY})\w+ly|seldom|almost(?! sure)|perhaps) (\w+ )?{FINDS}|"
    r"(we|one|you) (may|can)( also| still| even| well)? have|(we|one|you) may( \w+)? (get|end up)|"
    r"(is|are|was|seems|be) (?!not (too |so |very )?(hard|difficult))"
    rf"(\w+ )?(?!{_EASY} )\w+ to {FINDS}|"
    r"((we|one|you|and) )?(like|seek|sought|tr(y|ies|ied)|attempt|fail|intend|prefer|strive|tend|"
    rf"tempt|supposed|how|reason)(s|ed|ing)? to {FINDS}"
)
_AFFIRMS = re.compile(
    r"\b(such|so|and|now|given|provided|know\w*|not(e[sd]?|ing|ic\w+)|observ\w+|remark\w*|"
    r"recall\w*|remember\w*|mind|impl\w+|entails?|ha(ve|s|d)|see[ns]?|saw|conclu\w+|follow\w*|"
    r"mean\w*|show\w*|f(i|ou)nd\w*|holds?|gets?|got|says?|said|stat\w+|asserts?|tells?|told|"
    r"turns? out|prov\w+|comput\w+|calcul\w+|deduc\w+|infer\w*|obtain\w*|deriv\w+|establish\w*|"
    r"learn\w*|check\w*|verif\w+|confirm\w*|recogni\w+|reveals?|guarantee\w*|ensur\w+|sure|forces?|"
    r"gives?|yields?|write|clear|obvious|evident|immediate|true|fact|case|sense|property|"
    r"definition|condition|consequence|result|upshot|point|reason|idea|intuition|key|important|namely|"
    r"particular|generally|explicit|apparent|demonstrates?|dictates?|demands?|fixes|sets)\b"
)
_A_CLAUSE_FOLLOWS = re.compile(rf",? ([{FORMULA}{DISPLAY}]|(for|if|there) )")
_DOES_SOMETHING_TO = re.compile(
    r"\b(this|which) (\w+ly |also |then )?"
    r"(?!(as|is|was|thus|equals|becomes|satisfies|solves|reads|makes|leaves|produces|defines) )"
    r"(?P<verb>\w+s)( out)? $"
)
_SETS_ASIDE = re.compile(
    r"\b(regardless of|irrespective of|beyond|outside( of)?|as opposed to|contrary to|versus|"
    r"in contrast (to|with)|against|rejects?)( the \w+)? $"
)
_A_STATEMENT = (
    r"(assumption|con(dition|jecture)|hypothesis|requirement|restriction|goal|case|regime|problem|"
    r"question|mistake)"
)
_NAMES_A_QUANTITY = re.compile(  # which is then the subject
    rf"\b(the|an?|any) ([\w-]+ ){{0,2}}(?!{_A_STATEMENT}|inequality|bound|claim|that|of)\w+ $"
)
_NAMES_A_STATEMENT = re.compile(rf"\b({_A_STATEMENT}|inequality|bound|claim) $")
_A_VERB_FOLLOWS = re.compile(
    r" (is|are|was|has|may|can|will|won|should|must|no|never|remains|seems|appears|leads|causes|"
    r"(\w+ly )?holds)\b"
)
_SAID_OF_A_TRUTH = re.compile(
    r" ((?!rarely|hardly|only)\w+ly )?(holds(?! only)|(must|will) (hold|guarantee|ensure)|"
    r"(is|are|was|remains) (\w+ly |also |always |still |now )?(?<!rarely )(?<!hardly )"
    r"(true|satisfied|met|valid|clear|obvious|immediate|trivial|assumed|guaranteed|arbitrary|fixed|"
    r"given|chosen|known|called|defined|constant|small|large|finite|independent|strict|tight|"
    rf"(an?|the|some|any|our)\b(?!( [\w-]+){{0,2}} {_A_STATEMENT})))"
)
_ITS_TRUTH_IS_DENIED = re.compile(
    r",? (which )?((is|are|was|(ha(s|ve)|may|can|will|should|must|would)( not| never)?( be(en)?)?) "
    r"(\w+ly |often |sometimes )?"
    r"(false|untrue|(im)?possible|absurd|wrong|violated|unnecessary|unrealistic|excluded|avoided|"
    r"ruled out|dropped|relaxed|removed|fail|too (restrictive|strong|weak|much)|"
    r"(not|never|no longer|rarely|seldom|hard to|difficult to) (\w+ ){0,2}?"
    r"(true|holds?|valid|met|satisf\w+|required?|needed|necessary|guaranteed?|assumed|the case|"
    r"ensured?|verify|allowed|shown|proved?n?))\b|"
    r"(never|no longer|rarely|seldom) holds|(does|do|need|may|can|will|wo) ?n[o'’]t|fails?)"
)


def opens_an_unknown_report(that: re.Match[str]) -> bool:
    """As the last word of "we believe that" does, but not of "we see that"."""
    if not _A_CLAUSE_FOLLOWS.match(that.string, that.end()):
        return False
    lead = re.split(r"[,;(]|\bthat\b", that.string[max(0, that.start() - 200) : that.start()])[-1]
    return re.search(r"[a-z] $", lead) is not None and not _AFFIRMS.search(lead)


def is_an_object_only(before: str) -> bool:
    """Of a relation, as in "this contradicts" and "regardless of", but not in "this gives"."""
    if found := _DOES_SOMETHING_TO.search(near := before[-50:].lower()):
        return not _AFFIRMS.fullmatch(found["verb"])
    return _SETS_ASIDE.search(near) is not None


def is_the_subject_of_an_unknown_verb(before: str, after: str) -> bool:
    """Of an inequality, as in "x > 0 remains open" but not in "x > 0 holds"."""
    if _NAMES_A_QUANTITY.search(near := before[-50:].lower()):
        return False
    if _NAMES_A_STATEMENT.search(near) and (verb := re.match(r" (?!as |is |has )(\w+s)\b", after)):
        return not (_AFFIRMS.fullmatch(verb[1]) and not after.startswith(" holds only"))
    return _A_VERB_FOLLOWS.match(after) is not None and not _SAID_OF_A_TRUTH.match(after)


def is_denied_afterwards(mark: re.Match[str]) -> bool:
    return _ITS_TRUTH_IS_DENIED.match(mark.string, mark.end()) is not None
