class Basket:
    def __init__(self, prices: list[float]):
        self.prices = prices

    def net_total(self) -> float:
        """The sum before tax."""
        return sum(self.prices)


class Invoice:
    def net_total(self) -> float:
        return 0.0
