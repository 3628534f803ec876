"""Each server's quirks, as a subclass of `base.Adapter` that its row in servers.toml names."""

from importlib import import_module

from ..presets import Preset
from .base import Adapter


def adapter_of(preset: Preset) -> type[Adapter]:
    module, _, name = preset.adapter.partition(".")
    return getattr(import_module(f"{__name__}.{module}"), name) if name else Adapter
