"""The worker behind pi-code-bridge: back ends, engines and the pipe."""
