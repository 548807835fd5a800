"""A home's graph on a SPARQL 1.1 server."""

from whose.store.server.opening import check_same_server, look_at_server, open_on_server

__all__ = ["check_same_server", "look_at_server", "open_on_server"]
