import pytest

from support.marked import files_of
from support.refactors import change

APPLICATION = """
    --- shop/__init__.py
    from shop.utils import tax
    --- shop/apps.py
    class ShopConfig: ...
    --- shop/utils.py
    def tax(): ...
    --- shop/models.py
    class Order: ...
    --- shop/forms.py
    from shop.models import Order
    FIELDS = [Order]
    --- shop/plain.py
    FIELDS = []
"""


@pytest.mark.parametrize(("to", "is_written"), [("shop/forms.py", False), ("shop/plain.py", True)])
def test_an_application_must_not_come_to_load_its_models(serverless, to, is_written):
    answer = change(serverless(files_of(APPLICATION)), "move", "tax", to)
    assert answer.details["written"] == is_written, answer.text
    assert ("before Django is ready" in answer.text) != is_written
