//! The head of each column: its target and its options.

use crate::app::Shown;
use crate::browser::input_of;
use crate::components::widgets::{Menu, Select, button, checkbox, option};
use crate::hooks::use_query;
use crate::model::{Action, Store};
use std::rc::Rc;
use wavelens_protocol::query::{Families, Features};
use wavelens_protocol::state::{Column, Side};
use wavelens_protocol::views::{Family, FeatureSwitch};
use yew::prelude::*;

pub fn set_column(side: Side, column: Column) -> Action {
    Action::Rejob(Box::new(move |job| job.columns[side.index()] = column))
}

#[derive(Properties, PartialEq)]
struct ColumnProps {
    side: Side,
    column: Column,
    onchange: Callback<Column>,
    families: Option<Rc<Vec<Family>>>,
}

#[component]
fn Options(ColumnProps { column, onchange, .. }: &ColumnProps) -> Html {
    let features = use_query(Some(Features { cpu: column.cpu.clone() }));
    let switch = |label: &str, on: bool, then: Column| checkbox(label, on, onchange.reform(move |_| then.clone()));
    let feature = |feature: &FeatureSwitch, label: &str| {
        let on = column.feature(&feature.name).unwrap_or(feature.native);
        switch(label, on, column.with_feature(&feature.name, (on == feature.native).then_some(!on)))
    };
    let flag = |label: &str, name: &str| {
        let on = column.is_on(name);
        switch(label, on, column.with_flag(name, (!on).then_some("1")))
    };
    let known = features.answer().map_or(&[][..], |features| features.as_slice());
    let listed = |workarounds: bool| {
        let chosen = known.iter().filter(move |switch| switch.is_workaround == workarounds);
        chosen.filter(move |switch| switch.native || !workarounds).map(|switch| feature(switch, &switch.name))
    };
    let wave64 = known.iter().find(|switch| switch.name == "wavefrontsize64" && !switch.native);
    let cpu = column.cpu.clone();
    let typed = onchange.reform(move |event: Event| Column::from_command(&input_of(&event).value(), &cpu));
    html! {
        <>
            { wave64.map(|switch| feature(switch, "Waves of 64")) }
            { flag("Select with GlobalISel", "-global-isel") }
            if column.is_on("-global-isel") { { flag("New register bank selection", "-new-reg-bank-select") } }
            <label class="field">
                { "llc flags" }
                <input type="text" spellcheck="false" value={column.flags.clone()} placeholder="-O1 -mattr=…" onchange={typed} />
            </label>
            if listed(true).next().is_some() {
                <fieldset>
                    <legend>{ "Workarounds: switch one off to see what breaks" }</legend>
                    { for listed(true) }
                </fieldset>
            }
            <details><summary>{ "Other features" }</summary>{ for listed(false) }</details>
        </>
    }
}

#[component]
fn Head(ColumnProps { side, column, onchange, families }: &ColumnProps) -> Html {
    let known = families.as_ref().map_or(&[][..], |families| families.as_slice());
    let group = |family: &Family| {
        html! { <optgroup label={family.name.clone()}>{ for family.cpus.iter().map(|cpu| option(cpu, cpu)) }</optgroup> }
    };
    let family = known.iter().find(|family| family.cpus.contains(&column.cpu));
    let flags = column.flags.clone();
    let onpick = onchange.reform(move |cpu| Column { cpu, flags: flags.clone() });
    html! {
        <div class="column-head">
            <Select label={format!("{} target", side.label())} value={column.cpu.clone()} {onpick}>
                if family.is_none() { { option(&column.cpu, &column.cpu) } }
                { for known.iter().map(group) }
            </Select>
            if column.flags.is_empty() {
                <span class="quiet">{ family.map(|family| family.name.clone()) }</span>
            } else {
                <code title={column.flags.clone()}>{ &column.flags }</code>
            }
            <Menu id={format!("options-{}", side.key())} label="Options" full_label={format!("Options, {}", side.label())}>
                <Options side={*side} column={column.clone()} onchange={onchange.clone()} families={None} />
            </Menu>
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub shown: Option<Shown>,
}

#[component]
pub fn Columns(Props { store, shown }: &Props) -> Html {
    let families = use_query(Some(Families {})).answer().cloned();
    // Kept from one render to the next, so that a keystroke does not redraw every target's option.
    let changers = use_memo((), |()| Side::BOTH.map(|side| store.on(move |column| set_column(side, column))));
    let head = |side: Side| {
        let (column, onchange) = (store.state.job.column(side).clone(), changers[side.index()].clone());
        html!(<Head {side} {column} {onchange} families={families.clone()} />)
    };
    let declared = shown.as_ref().and_then(|shown| shown.comparison.declared_cpu.clone());
    let offer = declared.filter(|cpu| store.state.job.columns.iter().all(|column| column.cpu != *cpu)).map(|cpu| {
        let (text, label) = (format!("This source is written for {cpu}."), format!("Use {cpu}"));
        let adopt = store.rejob(move |job| job.columns = [Column::new(&cpu), Column::new(&cpu)]);
        html! { <p class="banner calm">{ text }{ button(&label, adopt) }</p> }
    });
    html! { <><div class="halves">{ for Side::BOTH.map(head) }</div>{ offer }</> }
}
