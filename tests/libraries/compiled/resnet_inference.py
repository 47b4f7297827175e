"""Classifies a few images with torchvision's ResNet."""
import torch
import torchvision

torch.manual_seed(0)
model = torch.compile(torchvision.models.resnet18(num_classes=20).eval())
with torch.no_grad():
    probabilities = model(torch.rand(4, 3, 64, 64)).softmax(1)
best = probabilities.topk(3)
print("classes", best.indices)
print("probabilities", best.values)
