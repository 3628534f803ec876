import gc
import weakref

from pi_code_bridge.core.memo import cached_method


class Squares:
    def __init__(self):
        self.asked = []

    @cached_method
    def of(self, number):
        self.asked.append(number)
        return number * number


def test_each_object_keeps_its_own_answers():
    one, other = Squares(), Squares()
    assert [one.of(2), one.of(3), one.of(2), other.of(2)] == [4, 9, 4, 4]
    assert (one.asked, other.asked) == ([2, 3], [2])


def test_the_object_goes_without_a_collection():
    gc.disable()
    try:
        (squares := Squares()).of(2)
        alive = weakref.ref(squares)
        del squares
        assert alive() is None
    finally:
        gc.enable()
