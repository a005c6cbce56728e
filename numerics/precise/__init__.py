"""The mpmath evaluator: a second opinion on any term, at any precision, and never a certificate.

It shares nothing with the certified evaluator but the tree. Derivatives, limits and zeros are
numerical here, so that comparing the two tests the rules.
"""
