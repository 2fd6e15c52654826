"""The orders in which lawyers set out an analysis. They serve both the display and the prompts."""

METHODS = {
    "irac": ("Issue", "Rule", "Application", "Conclusion"),
    "trrac": ("Thesis", "Rule", "Rule explanation", "Application", "Conclusion"),
    "irrac": ("Issue", "Rule", "Reasoning", "Application", "Conclusion"),
    "irreac": ("Issue", "Rule", "Rule in detail", "Rule explanation", "Application", "Conclusion"),
    "cleo": ("Claim", "Law", "Evaluation", "Outcome"),
    "ilac": ("Issue", "Law", "Application", "Conclusion"),
    "iraacp": ("Issue", "Rule", "Application", "Counter-application", "Conclusion", "Policy"),
    "igpac": ("Issue", "General rule", "Precedent", "Application", "Conclusion"),
    "ipaac": ("Issue", "Principle", "Authority", "Application", "Conclusion"),
}

STEPS = {
    "Issue": "state the legal question.",
    "Thesis": "state the answer that you expect.",
    "Claim": "state what is claimed.",
    "Rule": "state the rule that governs.",
    "Law": "state the law that governs.",
    "General rule": "state the general rule.",
    "Principle": "state the principle that governs.",
    "Rule in detail": "list the rule's conditions and exceptions.",
    "Rule explanation": "explain what each condition requires.",
    "Reasoning": "explain why the rule requires it.",
    "Precedent": "say how the given text treats like cases, citing nothing else.",
    "Authority": "point to the words of the given text that lay it down.",
    "Application": "test each condition against the facts.",
    "Evaluation": "test each condition against the facts.",
    "Counter-application": "test the other side's best reading.",
    "Conclusion": "say whether the claim follows.",
    "Outcome": "say whether the claim follows.",
    "Policy": "say what purpose the result serves.",
}
