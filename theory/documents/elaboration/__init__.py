"""From LaTeX to a typed claim: parse, bind, infer, elaborate. The rest is declined."""
