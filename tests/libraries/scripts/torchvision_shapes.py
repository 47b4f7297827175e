"""Draws a folder of shapes, and trains a small ResNet on it with augmentation."""
import os
import random

import torch
from PIL import Image, ImageDraw
from torch.utils.data import DataLoader, Dataset
from torchvision.models.resnet import BasicBlock, ResNet
from torchvision.transforms import v2
from torchvision.utils import save_image


def draw_shapes(root):
    for shape in ("ellipse", "line", "rectangle"):
        os.makedirs(os.path.join(root, shape), exist_ok=True)
        for number in range(6):
            image = Image.new("RGB", (40, 40), "white")
            box = [random.randint(2, 14), random.randint(2, 14), random.randint(24, 38), random.randint(24, 38)]
            getattr(ImageDraw.Draw(image), shape)(box, fill=tuple(random.choices(range(200), k=3)))
            image.save(os.path.join(root, shape, f"{number}.png"))


class Shapes(Dataset):
    def __init__(self, root, transform):
        self.transform = transform
        self.classes = sorted(os.listdir(root))
        self.samples = [(os.path.join(root, name, file), label) for label, name in enumerate(self.classes)
                        for file in sorted(os.listdir(os.path.join(root, name)))]

    def __len__(self):
        return len(self.samples)

    def __getitem__(self, index):
        path, label = self.samples[index]
        return self.transform(Image.open(path)), label


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    draw_shapes("shapes")
    transform = v2.Compose([v2.RandomResizedCrop(32, scale=(0.7, 1)), v2.RandomHorizontalFlip(), v2.ColorJitter(0.2),
                            v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize([0.5] * 3, [0.5] * 3)])
    loader = DataLoader(Shapes("shapes", transform), batch_size=9, shuffle=True, num_workers=2)
    model = ResNet(BasicBlock, [1, 1, 1, 1], num_classes=3)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    for step, (images, labels) in enumerate(loader):
        loss = torch.nn.functional.cross_entropy(model(images), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        print(f"[{step + 1}/{len(loader)}] loss: {loss.item():.3f}")
    save_image(images, "last_batch.png", normalize=True)
