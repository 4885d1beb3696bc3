"""Progress clocks: dials of segments that a GM fills as something draws nearer."""
