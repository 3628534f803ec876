from basket import Basket, Invoice


def amount_due(basket: Basket, earlier: Invoice) -> float:
    # net_total leaves out the tax
    owed = earlier.net_total()
    return owed + basket.net_total() * 1.2


def summary(order):
    return f"{order.net_total():.2f}"
