class ScriptedDice:
    """Gives the rolls that a test has queued, and checks that the right number is asked for."""

    def __init__(self):
        self.rolls = []

    def queue(self, *rolls):
        self.rolls += [list(faces) for faces in rolls]

    def __call__(self, count, sides):
        assert self.rolls, f"nothing is scripted for {count}d{sides}"
        faces = self.rolls.pop(0)
        assert len(faces) == count, f"{count} dice were asked for, but the script has {faces}"
        assert max(faces) <= sides
        return faces
