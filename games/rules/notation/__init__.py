"""Free rolls as people type them, such as `2d20kh1+5 attack; 2d6`."""
