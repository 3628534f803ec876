import pytest

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\ndescription = "A shop"\n[project.scripts]\nshop = "shop.cli:main"\n',
    "README.md": "# Shop\nCall tax to add tax.\n",
    "shop/__init__.py": "from .pricing import tax\n",
    "shop/pricing.py": 'RATE = 5\n\n\ndef tax(amount: int) -> int:\n    """The tax on an amount."""\n'
    "    return amount // RATE\n\n\ndef apply_discount(amount: int, percent: int) -> int:\n"
    "    return round(amount * (100 - percent) / 100)\n",
    "shop/cart.py": "from .pricing import apply_discount, tax\n\n\nclass Cart:\n    def __init__(self) -> None:\n"
    "        self.prices: list[int] = []\n\n    def total(self) -> int:\n        # tax comes last\n"
    "        net = apply_discount(sum(self.prices), 10)\n        return net + tax(net)\n\n"
    "    def save(self) -> None:\n        print(sorted(self.prices, key=lambda price: abs(price)))\n\n\n"
    "class GiftCart(Cart):\n    pass\n",
    "shop/orders.py": "from .cart import Cart\n\n\nclass Order:\n    def save(self) -> None:\n        print(self)\n\n\n"
    "def checkout(cart: Cart) -> int:\n    Order().save()\n    return cart.total()\n",
    "shop/payments/gateway.py": "class PaymentGateway:\n    def charge(self, amount: int) -> bool:\n"
    "        raise NotImplementedError\n\n\nclass CardGateway(PaymentGateway):\n"
    "    def charge(self, amount: int) -> bool:\n        return amount > 0\n",
    "shop/cli.py": "import sys\n\nfrom .cart import Cart\nfrom .orders import checkout\n\n\ndef main() -> None:\n"
    "    sys.exit(checkout(Cart()))\n\n\nmain()\n",
    "tests/test_pricing.py": "from shop import tax\n\n\ndef test_tax():\n    assert tax(10) == 2\n\n\n"
    "def test_nothing():\n    assert 'tax'\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_empty():\n    assert Cart().total() == 0\n",
    "web/package.json": '{"name": "@shop/web", "main": "dist/index.js"}',
    "web/tsconfig.json": '{"compilerOptions": {"noEmit": true, "lib": ["es5"], "types": []}}',
    "web/src/index.ts": 'export { parseRoute } from "./router";\n'
    'import { fetchUser } from "./api";\n\nfetchUser("/");\n',
    "web/src/router.ts": "export function parseRoute(path: string): string[];\n"
    "export function parseRoute(path: string, most: number): string[];\n"
    'export function parseRoute(path: string, most?: number) {\n  return path.split("/", most);\n}\n',
    "web/src/api.ts": 'import { parseRoute } from "./router";\n\nexport function fetchUser(url: string) {\n'
    '  return parseRoute("é" + url)[0];\n}\n',
    "web/src/router.test.ts": 'import { parseRoute } from "./router";\n\n'
    'describe("routes", () => {\n  it("splits", () => parseRoute("a/b"));\n});\n',
}


@pytest.fixture
def shop_files():
    return SHOP


@pytest.fixture
def shop(bridge):
    """A small project in Python and TypeScript, with the bundled servers."""
    return bridge(SHOP)
