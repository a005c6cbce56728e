"""The whole search on single claims, written as "show | given; given | integer names"."""

import pytest

from support import verdict

PROVED = """
limit((1+1/x)**x, x, oo) == exp(1)
limit(sqrt(x+1)-sqrt(x), x, oo) == 0
limit(sqrt(x**2+x)-x, x, oo) == 1/2
limit(log(x+1)-log(x), x, oo) == 0
limit(x*log(x), x, 0, '+') == 0
limit(x**x, x, 0, '+') == 1
limit(abs(x)/x, x, 0, '+') == 1
limit(sin(x)/x, x, 0) == 1
limit((1-cos(x))/x**2, x, 0) == 1/2
limit((exp(x)-1)/x, x, 0) == 1
limit(log(n)/n, n, oo) == 0 | | n
limit(x**a/exp(x), x, oo) == 0 | a > 0
limit(log(x)/x**a, x, oo) == 0 | a > 0
limit((a*x**2+b)/(x**2+c), x, oo) == a
limit((x+c)**2/x**2, x, oo) == 1
limit(x**3-x**2, x, oo) == oo
limit(x**3+x**2, x, -oo) == -oo
limit(sin(x)/x, x, oo) == 0
limit(x*sin(1/x), x, 0) == 0
limit(r**n, n, oo) == 0 | 0 < r < 1 | n
limit(n**(1/n), n, oo) == 1 | | n
limit((1+a/n)**n, n, oo) == exp(a) | | n
limit((x**2-1)/(x-1), x, 1) == 2
limit(1/x**2, x, 0) == oo
limit(atan(x), x, oo) == pi/2
sin(2*x) == 2*sin(x)*cos(x)
cos(x+y) == cos(x)*cos(y)-sin(x)*sin(y)
sin(pi) == 0
cos(pi/3) == 1/2
sin(-x) == -sin(x)
cos(2*x) == 1-2*sin(x)**2
(-1)**(2*n) == 1 | | n
x**(n+1) == x*x**n | n >= 0 | n
sum(k, k, 1, 10) == 55
sum(x**k, k, 0, 3) == 1+x+x**2+x**3
sum(k, k, 1, n) == n*(n+1)/2 | n >= 0 | n
sum(1/k**2, k, 1, n) <= 2-1/n | n >= 1 | n
sum(1/k, k, 1, n) <= 1+log(n) | n >= 1 | n
sum(r**k, k, 0, n) == (1-r**(n+1))/(1-r) | n >= 0; 0 < r < 1 | n
diff(x**a, x) == a*x**(a-1) | x > 0
diff(x**x, x) == x**x*(log(x)+1) | x > 0
diff(diff(exp(-x**2/2), x), x) == (x**2-1)*exp(-x**2/2)
diff(log(1+exp(x)), x) == 1/(1+exp(-x))
diff(tanh(x), x) == 1/cosh(x)**2
diff(atan(x), x) == 1/(1+x**2)
integral(x**2, x, 0, 1) == 1/3
integral(exp(-a*x), x, 0, oo) == 1/a | a > 0
integral(1/x, x, 1, t) == log(t) | t > 1
root(x**2-2, x, 0, oo) == sqrt(2)
exists(x, x**3+x == a)
exists(x, exp(x) == 3*x)
(a*b)**p == a**p*b**p | a > 0; b > 0
x == 0 or 1/x != 0
0.1 + 0.2 == 0.3
20 + log(1 + 10**(-30)) > 20
x > 0 | log(x) < 5
x**0 == 1
gamma*E*N*S*I*Q == Q*I*S*N*E*gamma
x**2 + y**2 >= 2*x*y
exp(x) >= 1 + x
x**a <= x**b | x >= 1; a <= b
sqrt(a*b) <= (a + b)/2 | a >= 0; b >= 0
abs(a + b) <= abs(a) + abs(b)
n**2 >= n | | n
binomial(a, 2) == a*(a - 1)/2
sum(k, k, 5, 2) == 0
floor(log(2**31 - 1)/log(2) + 1) == 31
"""

UNDEFINED = """
limit(abs(x)/x, x, 0) == 1
limit(sqrt(x), x, 0) == 0
limit(1/x, x, 0) == oo
diff(abs(x), x) <= 1
diff(sqrt(x), x) > 0 | x >= 0
root(x**2-2, x, -oo, oo) > 0
x/x == 1
exp(log(x)) == x
1/x != 0 or x == 0
(-8)**(1/3) == -2
0**x == 0 | x >= 0
0*log(x) == 0
factorial(x) >= 1 | x >= 0
"""

REFUTED = """
limit(log(x)/x, x, oo) == 1
limit(x**a, x, oo) == oo
cos(2*x) == 1-sin(x)**2
sum(k, k, 1, n) == n*(n+1)/2 | | n
x > 0 | x**2 == 2
exists(x, x**2 == a)
sqrt(x**2) == x
n**2 >= n
exp(x) > 1 + x
x < 10**400
exp(pi*sqrt(163)) == 262537412640768744
(x - 123.456)**2 > 0
log(x) <= x**0.01 | x > 10**6
x < 1/2 | x + exp(x) == 3
1/x > 0
x*y <= 1 | x + y == 2.001
diff(x**3, x) == 3*x
"""

VACUOUS = """
x > 5 | x < 0; x > 1
x > 0 | exp(x) < 0
n > 0 | 0 < n < 1 | n
"""

EXPECTED = {"proved": PROVED, "refuted": REFUTED, "undefined": UNDEFINED, "vacuous": VACUOUS}


@pytest.mark.parametrize(
    ("text", "expected"),
    [(line, word) for word, lines in EXPECTED.items() for line in lines.strip().splitlines()],
)
def test_verdict(text, expected):
    assert verdict(text) == expected
