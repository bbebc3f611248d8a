/** What we need to know of a tree-sitter grammar. Each list is node types, with spaces between. */
interface Row {
  extensions: string;
  functions?: string;
  /** Types, modules and the like. */
  containers?: string;
  /** Constants, variables and fields. */
  values?: string;
  /** Functions without a name. */
  closures?: string;
  /** Nodes around a definition that belong to it. */
  wrappers?: string;
  /** Nodes just above a definition that belong to it. */
  attributes?: string;
  headings?: string;
  /** Nodes in which only the words count, and nodes in which every character does. Strings always are the latter. */
  prose?: string;
  verbatim?: string;
  /** Nodes whose brackets a formatter may add or drop. */
  groups?: string;
  /** What a formatter may change besides layout and trailing commas. */
  free?: ('quotes' | 'semicolons' | 'parentheses')[];
  /** Nesting is written by indentation. */
  indented?: true;
  /** The grammar cuts some definitions short without finding an error, as a property before its getter. */
  stumbles?: true;
}

const javascript: Omit<Row, 'extensions'> = {
  functions:
    'function_declaration generator_function_declaration method_definition function_signature method_signature abstract_method_signature',
  containers:
    'class_declaration abstract_class_declaration interface_declaration enum_declaration type_alias_declaration internal_module',
  values: 'variable_declarator public_field_definition field_definition property_signature pair assignment_expression',
  closures: 'arrow_function function_expression generator_function',
  wrappers: 'export_statement lexical_declaration variable_declaration ambient_declaration',
  attributes: 'decorator',
  prose: 'jsx_text',
  verbatim: 'regex',
  groups: 'parenthesized_type formal_parameters required_parameter',
  free: ['quotes', 'semicolons', 'parentheses'],
};

const c = {
  functions: 'function_definition preproc_function_def',
  containers:
    'struct_specifier union_specifier enum_specifier class_specifier namespace_definition type_definition alias_declaration concept_definition',
  values: 'declaration field_declaration preproc_def enumerator',
  closures: 'lambda_expression',
  wrappers: 'template_declaration',
};

/** By the name of the grammar. */
const TABLE: Record<string, Row> = {
  python: {
    extensions: 'py pyi',
    functions: 'function_definition',
    containers: 'class_definition type_alias_statement',
    values: 'assignment',
    wrappers: 'decorated_definition',
    groups: 'import_from_statement with_clause',
    free: ['quotes', 'semicolons', 'parentheses'],
    indented: true,
  },
  typescript: { ...javascript, extensions: 'ts mts cts' },
  tsx: { ...javascript, extensions: 'tsx' },
  javascript: { ...javascript, extensions: 'js mjs cjs jsx' },
  rust: {
    extensions: 'rs',
    functions: 'function_item function_signature_item macro_definition',
    containers: 'struct_item enum_item union_item trait_item impl_item mod_item type_item',
    values: 'const_item static_item enum_variant field_declaration associated_type',
    attributes: 'attribute_item',
    free: ['parentheses'],
  },
  go: {
    extensions: 'go',
    functions: 'function_declaration method_declaration method_spec method_elem',
    containers: 'type_spec type_alias',
    values: 'const_spec var_spec field_declaration',
    closures: 'func_literal',
    free: ['semicolons', 'parentheses'],
  },
  java: {
    extensions: 'java',
    functions:
      'method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration',
    containers:
      'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
    values: 'field_declaration constant_declaration enum_constant',
  },
  c_sharp: {
    extensions: 'cs',
    functions: 'method_declaration constructor_declaration local_function_statement property_declaration',
    containers:
      'class_declaration struct_declaration interface_declaration enum_declaration record_declaration delegate_declaration',
    values: 'field_declaration event_field_declaration event_declaration enum_member_declaration',
  },
  kotlin: {
    extensions: 'kt kts',
    functions: 'function_declaration',
    containers: 'class_declaration object_declaration type_alias',
    values: 'property_declaration enum_entry class_parameter',
    closures: 'lambda_literal',
    free: ['semicolons'],
    stumbles: true,
  },
  swift: {
    extensions: 'swift',
    functions: 'function_declaration protocol_function_declaration init_declaration',
    containers: 'class_declaration protocol_declaration typealias_declaration',
    values: 'property_declaration enum_entry',
    closures: 'lambda_literal',
    free: ['semicolons'],
    stumbles: true,
  },
  zig: {
    extensions: 'zig',
    functions: 'function_declaration test_declaration',
    values: 'variable_declaration container_field',
  },
  c: { ...c, extensions: 'c' },
  cpp: { ...c, extensions: 'h cc cpp cxx hh hpp hxx' },
  ruby: {
    extensions: 'rb rake gemspec',
    functions: 'method singleton_method',
    containers: 'class module',
    values: 'assignment',
    verbatim: 'heredoc_body regex subshell uninterpreted',
    free: ['quotes', 'semicolons'],
  },
  markdown: {
    extensions: 'md mdx markdown',
    headings: 'atx_heading setext_heading',
    prose: 'inline pipe_table_cell',
    verbatim: 'code_fence_content indented_code_block html_block minus_metadata plus_metadata',
    indented: true,
  },
  yaml: {
    extensions: 'yml yaml',
    verbatim: 'block_scalar single_quote_scalar double_quote_scalar',
    free: ['quotes'],
    indented: true,
  },
  json: { extensions: 'json jsonc' },
};

export type Role = Exclude<keyof Row, 'extensions' | 'free' | 'indented' | 'stumbles'>;

export interface Language {
  grammar: string;
  roles: Map<string, Role>;
  free: NonNullable<Row['free']>;
  indented: boolean;
  stumbles: boolean;
}

const BY_EXTENSION = new Map(
  Object.entries(TABLE).flatMap(
    ([grammar, { extensions, free = [], indented = false, stumbles = false, ...lists }]) => {
      const roles = new Map(
        Object.entries(lists).flatMap(([role, types]) => types.split(' ').map((type) => [type, role as Role])),
      );
      const language = { grammar, roles, indented, stumbles, free };
      return extensions.split(' ').map((extension): [string, Language] => [extension, language]);
    },
  ),
);

function extensionOf(file: string): string {
  const dot = file.lastIndexOf('.');
  return dot > file.lastIndexOf('/') ? file.slice(dot + 1).toLowerCase() : '';
}

export function languageOf(file: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(file));
}

const FAMILIES: Record<string, string> = { tsx: 'javascript', typescript: 'javascript', cpp: 'c' };

/** The same for files between which code can move: a grammar's name, or else the extension. */
export function familyOf(file: string): string {
  const grammar = languageOf(file)?.grammar;
  return grammar ? (FAMILIES[grammar] ?? grammar) : extensionOf(file);
}
