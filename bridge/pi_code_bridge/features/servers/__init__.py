"""What tools may ask of language servers. A status is worded by `server_lines` and `server_fields` in render."""

from ...lsp.diagnostics import diagnostics as diagnostics
from ...lsp.presets import LANGUAGE_NAMES as LANGUAGE_NAMES
from ...lsp.presets import SERVER_NAMES as SERVER_NAMES
from ...lsp.queries import call_hierarchy as call_hierarchy
from ...lsp.queries import code_actions as code_actions
from ...lsp.queries import definition as definition
from ...lsp.queries import document_symbols as document_symbols
from ...lsp.queries import hover as hover
from ...lsp.queries import outgoing_calls as outgoing_calls
from ...lsp.queries import type_definition as type_definition
from ...lsp.status import ServerStatus as ServerStatus
from ...lsp.status import missing as missing
from ...lsp.status import mistakes as mistakes
from ...lsp.status import restart as restart
from ...lsp.status import servers as servers
from ...lsp.status import stop as stop
