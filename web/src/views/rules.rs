//! The rule reference, which the compiler makes from the rules that it applies.

use crate::browser::input_of;
use crate::components::widgets::{Select, option, terms};
use crate::hooks::use_query;
use crate::model::{Action, StoreProps};
use wavelens_protocol::query;
use wavelens_protocol::views::RuleEntry;
use yew::prelude::*;

fn mentions(rule: &RuleEntry, word: &str) -> bool {
    let texts = [&rule.id, &rule.targets, &rule.explanation]
        .into_iter()
        .chain(&rule.cpus)
        .chain(rule.details.iter().map(|term| &term.meaning));
    texts.into_iter().any(|text| text.to_ascii_lowercase().contains(word))
}

#[component]
pub fn Rules(StoreProps { store }: &StoreProps) -> Html {
    let reply = use_query(Some(query::Rules {}));
    let only_on = use_state_eq(String::new);
    let search = store.rule_search.to_ascii_lowercase();
    let entry = |rule: &RuleEntry| {
        html! {
            <article key={rule.id.as_str()} class="rule">
                <h2><code>{ &rule.id }</code>{ " " }<span class="quiet">{ &rule.targets }</span></h2>
                <p>{ &rule.explanation }</p>
                { terms(&rule.details) }
            </article>
        }
    };
    reply.view(|rules| {
        let applies = |rule: &&RuleEntry| only_on.is_empty() || rule.cpus.contains(&only_on);
        let matches = |rule: &&RuleEntry| search.split_whitespace().all(|word| mentions(rule, word));
        let (mut found, others): (Vec<_>, Vec<_>) = rules.iter().filter(applies).filter(matches).partition(|rule| rule.id == search);
        found.extend(others);
        let choose = only_on.setter();
        html! {
            <>
                <div class="bar">
                    <input type="search" aria-label="Search the rules" placeholder="Search: an instruction, a chip, a word"
                        value={store.rule_search.clone()}
                        oninput={store.on(|event: InputEvent| Action::SearchRules(input_of(&event).value()))} />
                    <Select label="Rules of" value={(*only_on).clone()} onpick={move |cpu| choose.set(cpu)}>
                        { option("", "All targets") }
                        { for store.state.job.columns.iter().map(|column| option(&column.cpu, &column.cpu)) }
                    </Select>
                    <span class="quiet" role="status">{ format!("{} of {} rules", found.len(), rules.len()) }</span>
                </div>
                <div class="scrolls" role="group" aria-label="Rules" tabindex="0">{ for found.into_iter().map(entry) }</div>
            </>
        }
    })
}
