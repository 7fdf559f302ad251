"""Object F1 and time on labelled RGB-D frames, beside the thesis's pipeline on Open3D.

python benchmarks/perception/segmentation.py DATA/rgbd [--timing]
"""

import argparse
import time
from pathlib import Path

import numpy as np
from disturbances import DISTURBANCES
from frames import counts, frames_in, score, true_labels, was_tuned_on
from whybot.asp.analysis.analyzer import Analyzer
from whybot.asp.program import built_in
from whybot.assistant.body.sight import survey_frame
from whybot.models.grounding.control import Grounding
from whybot.models.perception.points import points_at
from whybot.models.perception.reading.capture import read_capture
from whybot.models.perception.reading.clouds import open3d
from whybot.models.perception.segmentation.segment import segment
from whybot.world.logic import ANY, relation

VOXEL = 0.005


def thesis_pipeline(frame):
    """Sub-sample, remove the largest plane, and extract Euclidean clusters."""
    library = open3d()
    library.utility.random.seed(0)
    rows, columns = np.nonzero(np.isfinite(frame.depth))
    points = points_at(frame, rows, columns)
    cloud = library.geometry.PointCloud(library.utility.Vector3dVector(points))
    cloud = cloud.voxel_down_sample(VOXEL)
    plane, inliers = cloud.segment_plane(0.01, 3, 100)
    rest = cloud.select_by_index(inliers, invert=True)
    clusters = np.array(rest.cluster_dbscan(0.015, 1)) + 1
    clusters[np.bincount(clusters)[clusters] < 50] = 0
    return rows, columns, points, plane, np.asarray(rest.points), clusters


def thesis_labels(frame):
    """Each pixel takes its nearest voxel's cluster. This step is not timed."""
    from scipy.spatial import KDTree

    rows, columns, points, _, voxels, clusters = thesis_pipeline(frame)
    _, nearest = KDTree(voxels).query(points, distance_upper_bound=1.5 * VOXEL)
    labels = np.zeros(frame.depth.shape, int)
    labels[rows, columns] = np.append(clusters, 0)[nearest]
    return labels


def accuracy(folders):
    methods = {"whybot": lambda frame: segment(frame).labels, "thesis": thesis_labels}
    for tuned, title in ((False, "not tuned on"), (True, "tuned on")):
        chosen = [folder for folder in folders if was_tuned_on(folder) == tuned]
        for name, method in methods.items() if chosen else ():
            rows = (counts(method(read_capture(f)), true_labels(f)) for f in chosen)
            print(f"{len(chosen)} frames {title}, {name}: {score(rows)}")
    for disturb in DISTURBANCES:
        changed = (disturb(read_capture(folder), true_labels(folder)) for folder in folders)
        rows = (counts(segment(frame).labels, truth) for frame, truth in changed)
        print(f"{len(folders)} frames {disturb.__name__}, whybot: {score(rows)}")


def fastest_ms(work, frame):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(frame)
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def timing(folders):
    analyzer = Analyzer(built_in())

    def to_relations(frame):
        scene = survey_frame(frame, Grounding()).scene
        return analyzer.beliefs(scene).instances(relation(ANY, ANY, ANY))

    rows = []
    for folder in folders:
        frame, objects = read_capture(folder), np.count_nonzero(np.unique(true_labels(folder)))
        rows.append(
            [objects, *(fastest_ms(w, frame) for w in (segment, thesis_pipeline, to_relations))]
        )
    table = np.array(sorted(rows))
    for part in (table, table[-6:], table[-3:]):
        objects, ours, theirs, whole = part.mean(0)
        print(
            f"{len(part)} fullest frames (mean {objects:.1f} objects): segmentation {ours:.1f} ms, "
            f"thesis {theirs:.1f} ms, {theirs / ours:.1f}x; frame to relations {whole:.1f} ms"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--timing", action="store_true")
    arguments = parser.parse_args()
    (timing if arguments.timing else accuracy)(frames_in(arguments.data))
