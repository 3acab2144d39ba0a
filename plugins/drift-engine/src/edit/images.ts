const IMAGE = /^(.+?)(?::([\w.-]+))?(?:@(.+))?$/;

export function parseImage(image: string): {
  name: string;
  tag?: string;
  digest?: string;
} {
  const [, name = image, tag, digest] = IMAGE.exec(image) ?? [];
  return { name, tag, digest };
}
