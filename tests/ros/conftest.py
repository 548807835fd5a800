"""These run only by `make test-ros`, in an environment with ROS and in a network of their own."""

import pytest

from ros_network import is_isolated

collect_ignore_glob = [] if is_isolated() else ["*"]


@pytest.fixture
def robot(tmp_path, monkeypatch):
    from ros_robot import Robot

    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / "log"))
    with Robot() as started:
        yield started
