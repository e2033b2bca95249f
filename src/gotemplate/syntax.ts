export type TemplateNode = TextNode | ActionNode | BranchNode | CallNode | JumpNode;

export interface TextNode {
  readonly type: "text";
  readonly line: number;
  readonly text: string;
}

export interface ActionNode {
  readonly type: "action";
  readonly line: number;
  readonly pipeline: Pipeline;
}

export interface BranchNode {
  readonly type: "if" | "with" | "range";
  readonly line: number;
  readonly pipeline: Pipeline;
  readonly body: readonly TemplateNode[];
  readonly otherwise: readonly TemplateNode[];
}

export interface CallNode {
  readonly type: "template";
  readonly line: number;
  readonly name: string;
  readonly pipeline?: Pipeline;
}

export interface JumpNode {
  readonly type: "break" | "continue";
  readonly line: number;
}

export interface Pipeline {
  /** The variables that it declares or, with `assigns`, sets. */
  readonly variables: readonly string[];
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export type Command = readonly [Operand, ...Operand[]];

/** A term, and the chain of fields that is read from it. */
export type Operand = { readonly fields: readonly string[] } & (
  | { readonly type: "dot" | "complex" }
  | { readonly type: "variable" | "function"; readonly name: string }
  | { readonly type: "constant"; readonly value: null | boolean | bigint | number | string }
  | { readonly type: "group"; readonly pipeline: Pipeline }
);

export interface Template {
  readonly body: readonly TemplateNode[];
  readonly definitions: ReadonlyMap<string, readonly TemplateNode[]>;
  /** The functions that it names, each with the first line that does. */
  readonly functions: ReadonlyMap<string, number>;
}
