"""Thins out proposed boxes, and pools a descriptor for each that is left."""
import numpy as np
import torch
from torchvision import ops

torch.manual_seed(5)
images = torch.rand(6, 3, 64, 64)
backbone = torch.nn.Sequential(ops.Conv2dNormActivation(3, 8, stride=2), ops.Conv2dNormActivation(8, 16, stride=2))
backbone.eval()


def propose(count=20):
    centres, sizes = 16 + 32 * torch.rand(count, 2), 12 + 16 * torch.rand(count, 2)
    boxes = ops.clip_boxes_to_image(ops.box_convert(torch.cat([centres, sizes], 1), "cxcywh", "xyxy"), (64, 64))
    return boxes[ops.nms(boxes, torch.rand(count), 0.3)[:3]]


descriptors = []
with torch.no_grad():
    for first in range(0, len(images), 3):
        features = backbone(images[first:first + 3])
        regions = []
        for index in range(len(features)):
            boxes = propose()
            regions.append(torch.cat([torch.full((len(boxes), 1), float(index)), boxes], 1))
        descriptors.append(ops.roi_pool(features, torch.cat(regions), 2, spatial_scale=0.25).flatten(1))

descriptors = torch.cat(descriptors)
print(descriptors.shape, "norms:", descriptors.norm(dim=1))
np.savez_compressed("regions.npz", descriptors=descriptors.numpy())
