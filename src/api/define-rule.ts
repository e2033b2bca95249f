import type { ChangeRule, Rule, SuppressionRule, TreeRule } from "../model/index.js";

/** Gives a rule its types. Built-in rules and plugins are both made with it. */
export function defineRule(rule: TreeRule): TreeRule;
export function defineRule(rule: ChangeRule): ChangeRule;
export function defineRule(rule: SuppressionRule): SuppressionRule;
export function defineRule(rule: Rule): Rule {
  return rule;
}
