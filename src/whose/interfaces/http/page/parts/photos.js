// Photos on their way to the robot.

const LONGEST_SIDE = 1600;

/** Upright, small, and without where it was taken. */
export async function prepared(file) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) throw new Error(`${file.name} is not a photo that this browser can read. Choose a JPEG or PNG.`);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "white", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  const blob = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.92));
  return { blob, url: URL.createObjectURL(blob) };
}

export function inBase64({ blob }) {
  return new Promise((done, onerror) => {
    const reader = Object.assign(new FileReader(), { onerror, onload: () => done(reader.result.split(",")[1]) });
    reader.readAsDataURL(blob);
  });
}
