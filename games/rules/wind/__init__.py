"""Wind: pools of d10, three phases to a step, wounds and the wind roll."""
