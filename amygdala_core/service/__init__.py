"""The resident process and the hook client."""

from amygdala_core.service.control import Status, client_command, status, stop, will_wake

__all__ = ["Status", "client_command", "status", "stop", "will_wake"]
