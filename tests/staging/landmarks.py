"""Measuring the photos, apart from `whose`, so that no change to it changes the footage."""

import warnings
from functools import cache

import cv2
import numpy as np
from mediapipe.python import solutions


def pose_and_mask(photo):
    found = _process(_pose_model(), photo)
    return _pixels(found.pose_landmarks, photo), found.segmentation_mask.copy()


def central_face(photo):
    """The 468 points of its mesh."""
    meshes = [_pixels(each, photo) for each in _process(_mesh_model(), photo).multi_face_landmarks]
    return min(meshes, key=lambda mesh: np.linalg.norm(mesh.mean(axis=0) - np.divide(photo.shape[1::-1], 2)))


def portrait_mask(photo):
    return _process(_portrait_model(), photo).segmentation_mask.copy()


@cache
def _portrait_model():
    return solutions.selfie_segmentation.SelfieSegmentation(model_selection=0)


@cache
def _pose_model():
    return solutions.pose.Pose(static_image_mode=True, enable_segmentation=True)


@cache
def _mesh_model():
    return solutions.face_mesh.FaceMesh(static_image_mode=True, max_num_faces=3, min_detection_confidence=0.3)


def _process(model, photo):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="google.protobuf")
        return model.process(cv2.cvtColor(photo, cv2.COLOR_BGR2RGB))


def _pixels(landmarks, photo):
    return np.array([(each.x, each.y) for each in landmarks.landmark]) * photo.shape[1::-1]
