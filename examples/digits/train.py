"""Trains the demo model on scikit-learn's handwritten digits, and exports it beside this file.

Needs real PaddlePaddle and scikit-learn. The images are E. Alpaydin and C. Kaynak's "Optical
Recognition of Handwritten Digits", from the UCI Machine Learning Repository.
"""

from pathlib import Path

import numpy as np
import paddle
from paddle import nn
from sklearn.datasets import load_digits

HERE = Path(__file__).parent
HELD_OUT = 300
EPOCHS = 30
BATCH = 32


def block(inputs: int, outputs: int, stride: int = 1) -> nn.Layer:
    convolution = nn.Conv2D(inputs, outputs, 3, stride, padding=1, bias_attr=False)
    return nn.Sequential(convolution, nn.BatchNorm2D(outputs), nn.ReLU())


def main() -> None:
    paddle.seed(0)
    random = np.random.default_rng(0)
    digits = load_digits()
    order = random.permutation(len(digits.target))
    images = (digits.images[order, None] / 16).astype(np.float32)
    labels = digits.target[order].astype(np.int64)

    features = [block(1, 16), block(16, 32, 2), block(32, 32), nn.AdaptiveAvgPool2D(1)]
    net = nn.Sequential(*features, nn.Flatten(), nn.Linear(32, 10))
    rate = paddle.optimizer.lr.CosineAnnealingDecay(3e-3, EPOCHS)
    optimizer = paddle.optimizer.Adam(rate, parameters=net.parameters())
    for _ in range(EPOCHS):
        training = random.permutation(np.arange(HELD_OUT, len(labels)))
        for batch in np.array_split(training, len(training) // BATCH):
            scores = net(paddle.to_tensor(images[batch]))
            nn.functional.cross_entropy(scores, paddle.to_tensor(labels[batch])).backward()
            optimizer.step()
            optimizer.clear_grad()
        rate.step()

    model = nn.Sequential(net, nn.Softmax())
    model.eval()
    images, labels = images[:HELD_OUT], labels[:HELD_OUT]
    answers = model(paddle.to_tensor(images)).numpy()
    print(f"held-out accuracy: {np.mean(answers.argmax(1) == labels):.3f}")
    np.savez_compressed(HERE / "held_out.npz", images=images, labels=labels, answers=answers)

    spec = paddle.static.InputSpec([-1, 1, 8, 8], "float32", "image")
    paddle.jit.save(paddle.jit.to_static(model, [spec], full_graph=True), str(HERE / "inference"))
    (HERE / "inference.pdiparams.info").unlink(missing_ok=True)


if __name__ == "__main__":
    main()
