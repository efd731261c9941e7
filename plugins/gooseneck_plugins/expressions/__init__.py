"""Java expressions, formulas, and the Java classes that expressions and scripts share."""
