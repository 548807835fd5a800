"""What the name of a camera's topic says, by the customs of image_transport."""


def is_compressed(topic: str) -> bool:
    return topic.rpartition("/")[2] in ("compressed", "compressedDepth")


def folder_of(topic: str) -> str:
    """Where its camera_info is."""
    plain = topic.rpartition("/")[0] if is_compressed(topic) else topic
    return plain.rpartition("/")[0]
