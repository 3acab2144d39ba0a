import type { Json } from '../model/json';

/** The parts of an OpenAPI v3 schema that the comparison reads. */
export interface OpenApiSchema {
  $ref?: string;
  allOf?: OpenApiSchema[];
  type?: string;
  format?: string;
  pattern?: string;
  default?: Json;
  properties?: Record<string, OpenApiSchema>;
  additionalProperties?: OpenApiSchema | boolean;
  items?: OpenApiSchema;
  'x-kubernetes-group-version-kind'?: Array<{
    group: string;
    version: string;
    kind: string;
  }>;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-map-type'?: string;
  'x-kubernetes-patch-merge-key'?: string;
  'x-kubernetes-patch-strategy'?: string;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
}

export type Definitions = Record<string, OpenApiSchema>;

const BUILT_IN =
  /^io\.k8s\.(api|apimachinery|apiextensions-apiserver|kube-aggregator)\./;
const OPAQUE_TYPES = new Set([
  'JSON',
  'RawExtension',
  'FieldsV1',
  'JSONSchemaPropsOrStringArray',
]);

/** A node of a kind's schema. References resolve on first use, since they can be cyclic. */
export class Schema {
  /** Content that the server stores as it is sent. */
  static readonly FREE_FORM: Schema = new Schema({}, {}, false);

  /** The Go type of a built-in struct, such as `Container`. */
  readonly typeName?: string;
  /** Stored through Go types, which drop empty values and have defaults that OpenAPI omits. */
  readonly builtIn: boolean;
  readonly freeForm: boolean;
  private readonly node: OpenApiSchema;
  private readonly fields = new Map<string, Schema>();
  private element?: Schema;

  constructor(
    node: OpenApiSchema,
    private readonly definitions: Definitions,
    withinBuiltIn: boolean,
  ) {
    // A CRD's `items` and `additionalProperties` are published as untyped unions around a schema.
    const definition = (node.$ref ?? node.allOf?.[0]?.$ref)
      ?.replace('#/components/schemas/', '')
      .replace(/(JSONSchemaProps)Or(Array|Bool)$/, '$1');
    this.node = definition ? { ...definitions[definition], ...node } : node;
    const builtIn = definition ? BUILT_IN.test(definition) : withinBuiltIn;
    this.typeName = builtIn
      ? definition?.slice(definition.lastIndexOf('.') + 1)
      : undefined;
    this.freeForm = builtIn
      ? OPAQUE_TYPES.has(this.typeName ?? '')
      : isUntyped(this.node);
    this.builtIn = builtIn && !this.freeForm;
  }

  get default(): Json | undefined {
    return this.node.default;
  }

  /** What Go holds for a null. */
  get zero(): Json {
    if (this.node.type === 'string') return '';
    if (this.node.type === 'integer') return 0;
    return this.node.type === 'object' && !this.freeForm ? {} : null;
  }

  get isQuantity(): boolean {
    // Generators give custom quantities the pattern of Kubernetes' own.
    return (
      this.typeName === 'Quantity' ||
      Boolean(this.node.pattern?.includes('[KMGTPE]i'))
    );
  }

  get isBase64(): boolean {
    return this.node.format === 'byte';
  }

  /** Users choose the keys, as in labels. */
  get isDictionary(): boolean {
    return typeof this.node.additionalProperties === 'object';
  }

  get isAtomicMap(): boolean {
    return this.node['x-kubernetes-map-type'] === 'atomic';
  }

  /** The key fields of a keyed list, none for a set, and undefined for an atomic list. */
  get listKeys(): string[] | undefined {
    const listType = this.node['x-kubernetes-list-type'];
    if (listType === 'map') return this.node['x-kubernetes-list-map-keys'];
    if (listType === 'set') return [];
    if (
      listType ||
      !this.node['x-kubernetes-patch-strategy']?.includes('merge')
    )
      return undefined;
    const mergeKey = this.node['x-kubernetes-patch-merge-key'];
    return mergeKey ? [mergeKey] : [];
  }

  get items(): Schema {
    return this.elementOf(this.node.items);
  }

  declares(name: string): boolean {
    return Object.hasOwn(this.node.properties ?? {}, name);
  }

  /** Undefined for a field that the server would prune. */
  field(name: string): Schema | undefined {
    let schema = this.fields.get(name);
    if (schema) return schema;
    const { properties, additionalProperties } = this.node;
    if (properties && this.declares(name)) {
      schema = new Schema(properties[name], this.definitions, this.builtIn);
      this.fields.set(name, schema);
      return schema;
    }
    if (typeof additionalProperties === 'object')
      return this.elementOf(additionalProperties);
    const keepsUnknown =
      this.freeForm ||
      additionalProperties ||
      this.node['x-kubernetes-preserve-unknown-fields'];
    return keepsUnknown ? Schema.FREE_FORM : undefined;
  }

  private elementOf(node: OpenApiSchema | undefined): Schema {
    if (!node) return Schema.FREE_FORM;
    return (this.element ??= new Schema(node, this.definitions, this.builtIn));
  }
}

function isUntyped(node: OpenApiSchema): boolean {
  return !node.type && !node.properties && !node['x-kubernetes-int-or-string'];
}

export function findKindSchema(
  definitions: Definitions,
  apiVersion: string,
  kind: string,
): Schema | undefined {
  const name = Object.keys(definitions).find(candidate =>
    definitions[candidate]['x-kubernetes-group-version-kind']?.some(
      id =>
        id.kind === kind &&
        [id.group, id.version].filter(Boolean).join('/') === apiVersion,
    ),
  );
  if (!name) return undefined;
  // A CRD that keeps unknown fields may be published without its metadata.
  const metadata = { $ref: 'io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta' };
  const properties = { metadata, ...definitions[name].properties };
  return new Schema({ $ref: name, properties }, definitions, false);
}
