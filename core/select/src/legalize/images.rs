//! Drops the channels of an image load that nothing reads.

use wavelens_isa::Format;

use crate::dag::*;

pub fn trim_images<'d>(dag: &'d Dag<'d>) {
    let images: Vec<V> = dag.live().filter(|v| matches!(v.op(), N::Template(_)) && v.ty().is_vector()).collect();
    for image in images {
        trim(image);
    }
}

fn trim(image: V) -> Option<()> {
    let (N::Template(index), dag) = (image.op(), image.dag) else { return None };
    let mut template = dag.template(index);
    let inst = template.insts.first_mut().filter(|inst| inst.format() == Format::Image && !inst.may_store())?;
    let (modifiers, name) = (&mut inst.modifiers, inst.opcode.op()?.name());
    if modifiers.d16 || ["gather", "msaa", "bvh"].iter().any(|word| name.contains(word)) {
        return None;
    }
    let mut readers = Vec::new();
    for user in image.users() {
        for reader in if user.op() == N::Bitcast { user.users() } else { [user].into_iter().collect() } {
            let N::Extract(lane) = reader.op() else { return None };
            readers.push((u32::from(lane), reader));
        }
    }
    let used = readers.iter().fold(0u32, |used, (lane, _)| used | 1 << lane);
    // A load that reports a status keeps that last dword, and at least one channel.
    let status = u32::from(modifiers.tfe || modifiers.lwe) << (image.ty().count() - 1);
    let used = used | status | u32::from(used & !status == 0);
    if used.count_ones() == image.ty().count() {
        return None;
    }
    let channels = (0..4).filter(|channel| modifiers.dmask >> channel & 1 != 0);
    modifiers.dmask =
        channels.enumerate().filter(|(lane, _)| used >> lane & 1 != 0).map(|(_, channel)| 1 << channel).sum();
    let ty = I32.times(used.count_ones());
    template.outputs[0] = dag.env.class(ty, true);
    dag.focus(image);
    let mut args = image.args();
    args.last_mut().filter(|_| status != 0).into_iter().for_each(|zeros| *zeros = dag.int(ty, 0));
    let trimmed = dag.add(N::Template(dag.add_template(template)), ty, &args, image.effect(), Some(image.divergent()));
    for (lane, reader) in readers {
        dag.focus(reader);
        dag.replace(reader, trimmed.lane((used & ((1 << lane) - 1)).count_ones()).cast(reader.ty()));
    }
    Some(())
}
