// Libraries that make a class's fields from its body. What they add is known, installed or not.

export interface ModelRules {
  readonly family: string;
  /** Matches the dotted name of a base or a decorator that makes a class such a model. */
  readonly maker: RegExp;
  /** Matches the members that the library gives every model. */
  readonly supplies: RegExp;
  /** Matches the text of a class whose members, or whose keywords, are more than its fields. */
  readonly opensMembers: RegExp;
  readonly opensKeywords: RegExp;
  /** Other code can give its objects members, as a relation does, so only an evident slip is a fault. */
  readonly isExtensible?: boolean;
  /** The keywords that stand for a field, besides its name. */
  readonly keywordsFor?: (field: string) => readonly string[];
}

export const MODELS: readonly ModelRules[] = [
  {
    family: "python",
    maker:
      /^(?:pydantic(?:\.v1|\.main)?\.BaseModel|pydantic(?:_settings)?\.BaseSettings|sqlmodel\.SQLModel)$/,
    supplies:
      /^(?:_|model_|parse_|settings_|sqlmodel_|(?:dict|json|copy|schema|schema_json|construct|validate|from_orm|update_forward_refs|Config|metadata|awaitable_attrs)$)/,
    opensMembers:
      /\bextra\b(?!\W+(?:Extra\.)?(?:forbid|ignore))|model_config\s*(?::.*)?=(?!\s*(?:\w*ConfigDict\([^*]|\{))/,
    opensKeywords:
      /alias|before|wrap|\bpre\s*=|Annotated\[|model_config\s*(?::.*)?=(?!\s*(?:\w*ConfigDict\([^*]|\{))|["']allow|\.allow/,
  },
  {
    family: "python",
    maker: /^attrs?\.(?:define|frozen|mutable|s|attrs|dataclass)$/,
    supplies: /^__/,
    opensMembers: /\b(?:these|field_transformer)\s*=/,
    opensKeywords: /\b(?:these|field_transformer|alias)\s*=/,
    keywordsFor: (field) => [field.replace(/^_+/, "")],
  },
  {
    family: "python",
    maker: /^django\.(?:contrib\.gis\.)?db\.models\.Model$/,
    supplies:
      /^(?:_|a?(?:save|delete|refresh_from_db)$|get_|(?:id|pk|objects|clean|check)$)|_(?:set|ptr|id)$/,
    opensMembers: /\bcontribute_to_class\b/,
    opensKeywords: /\b(?:Money|Translat|Markdown|Tree)\w*\(/,
    isExtensible: true,
  },
  {
    family: "python",
    maker:
      /^(?:sqlalchemy\.[\w.]*(?:DeclarativeBase|declarative_base\(\))|flask_sqlalchemy\.SQLAlchemy\(\)\.Model)$/,
    supplies: /^(?:_|(?:metadata|registry|query)$)/,
    opensMembers: /\b__table__\b|column_prefix/,
    opensKeywords: /\b__table__\b|column_prefix/,
    isExtensible: true,
  },
];

/** Bases that add no member. */
export const PLAIN_BASE = /^(?:typing(?:_extensions)?\.Generic|abc\.ABC)$/;
/** A class with these takes or has what its own code decides. */
export const OWN_CONSTRUCTOR = /\bdef __(?:init|new)__\b|\bmetaclass\s*=/;
export const OWN_LOOKUP =
  /\bdef __getattr(?:ibute)?__\b|\b(?:setattr|__setattr__)\(|\b__dict__\b|\bmetaclass\s*=/;
/** Matches the lines before a use that is meant to fail. */
export const EXPECTS_FAILURE = /(?:[rR]aises\w*\(|try:).*(?:\n.*){0,3}$/;

/** Whether a file may give models a member of this name: by a relation's string, or by a query. */
export function mayAddMember(name: string, text: string): boolean {
  return (
    text.includes(`"${name}"`) ||
    text.includes(`'${name}'`) ||
    new RegExp(`\\.(?:annotate|alias|extra)\\([^]{0,2000}?\\b${name}\\s*=`).test(text)
  );
}
