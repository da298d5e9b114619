class Fixed:
    def __init__(self, problem, rng): ...

    def select(self):
        from choice import ARM

        return ARM

    def update(self, arm, loss): ...
