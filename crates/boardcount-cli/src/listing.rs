//! Lists and samples: prints placements or paths as they are generated.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant};

use boardcount::{Picture, Square};
use boardcount_query::{Instance, Listing, TermIndex};

use crate::args::{Format, List, Paths, PlacementArgs, ResourceArgs, Sample};
use crate::exit::ExitStatus;
use crate::failure::{CliResult, Failure};
use crate::output::{self, NameFormat, PathWriter, PlacementWriter, Printer, Response};
use crate::worker_pool::WorkerPool;
use crate::{input, terminal};

/// Lines are buffered into one write, up to these limits on size and latency.
const MAX_BUFFERED_BYTES: usize = 1 << 16;
const FLUSH_INTERVAL: Duration = Duration::from_millis(5);

/// Appends one placement or path, given as its squares, to a buffer.
type ItemWriter<'a> = &'a mut dyn FnMut(&mut Vec<u8>, &[Square]);

/// An enumeration or a stream of samples, with the options for printing it.
struct PrintJob<'a> {
    listing: Listing,
    /// "placement" or "path", for messages.
    item_kind: &'static str,
    instance: Instance<'a>,
    board_name: &'a str,
    format: Format,
    /// The maximum number of items to print.
    limit: Option<u64>,
    is_plan_only: bool,
    picture_path: Option<&'a Path>,
    resources: &'a ResourceArgs,
}

pub(crate) fn list_placements(args: &List) -> CliResult<()> {
    print_placements(&args.placement_args, args.limit, None)
}

pub(crate) fn sample_placements(args: &Sample) -> CliResult<()> {
    print_placements(&args.placement_args, Some(args.count), Some(args.seed.unwrap_or_else(generate_seed)))
}

/// The seed has 53 bits, so that any JSON parser reads it exactly.
fn generate_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

fn print_placements(args: &PlacementArgs, limit: Option<u64>, seed: Option<u64>) -> CliResult<()> {
    let listing = Listing::for_placements(args.to_options().with("seed", seed))?;
    let (piece, board_name) = (input::parse_piece(&args.piece)?, args.board.to_string_lossy());
    let board = input::load_board(&args.board, &piece, &args.board_args, Some(&args.constraints.weights))?;
    let (name_format, printer) =
        (NameFormat::from_board(&board, args.names)?, Printer::new(args.format, &args.piece, None, false, None));
    let print_job = PrintJob {
        listing,
        item_kind: "placement",
        instance: Instance::new(&args.piece, &piece, &board),
        board_name: &board_name,
        format: args.format,
        limit,
        is_plan_only: args.plan,
        picture_path: args.picture_args.picture.as_deref(),
        resources: &args.resources,
    };
    // A writer renders the whole board, so it is created only after the question has produced an item.
    let create_writer =
        || PlacementWriter::new(&printer, &board_name, &board, name_format.as_ref(), seed).with_all_sizes(args.total);
    let mut writer = None;
    print_job.print_items(&mut |out, squares| writer.get_or_insert_with(create_writer).write_placement(out, squares))
}

pub(crate) fn print_paths(args: &Paths) -> CliResult<()> {
    let request = args.to_request();
    let (common, seed) = (request.common, args.sample.then(|| args.seed.unwrap_or_else(generate_seed)));
    let checks = [
        (args.limit.is_some() && !args.list, "--limit needs --list"),
        (args.count.or(args.seed).is_some() && !args.sample, "--count and --seed need --sample"),
        (common.format.is_oeis(), "--list and --sample need --format text, json or csv"),
    ];
    if let Some((_, message)) = checks.into_iter().find(|&(is_violated, _)| is_violated) {
        return Err(Failure::bad_input(message));
    }
    let listing = Listing::for_paths(request.options.with("seed", seed))?;
    let (piece, board_name) = (input::parse_piece(request.piece)?, request.boards[0].to_string_lossy());
    let board = input::load_board(&request.boards[0], &piece, &common.board_args, None)?;
    let (name_format, printer) =
        (NameFormat::from_board(&board, common.names)?, Printer::new(common.format, request.piece, None, false, None));
    let print_job = PrintJob {
        listing,
        item_kind: "path",
        instance: Instance::new(request.piece, &piece, &board),
        board_name: &board_name,
        format: common.format,
        limit: if args.sample { args.count.or(Some(1)) } else { args.limit },
        is_plan_only: common.plan,
        picture_path: common.picture_args.picture.as_deref(),
        resources: &common.resources,
    };
    let mut writer = PathWriter::new(&printer, &board_name, name_format.as_ref(), seed, args.closed);
    print_job.print_items(&mut |out, squares| writer.write_path(out, squares))
}

impl PrintJob<'_> {
    fn print_items(self, write_item: ItemWriter) -> CliResult<()> {
        let Self { listing, instance, resources, .. } = &self;
        self.picture_path.map(|_| Picture::new(instance.board, "")).transpose()?;
        if self.is_plan_only {
            let plan = WorkerPool::new(1, resources)?.run_job(|run| listing.build_plan(*instance, run))?;
            let mut printer = Printer::new(self.format, instance.piece_name, None, false, None);
            return printer.print_response(self.board_name, TermIndex::default(), &Response::Plan(plan));
        }
        let items = WorkerPool::new(1, resources)?.run_job(|run| listing.open_stream(*instance, run))?;
        let limit = self.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
        let mut items = items.take(limit).peekable();
        let first_item = items.peek().and_then(|item| item.as_ref().ok()).cloned();
        let print_result = write_buffered(items, write_item);
        // The picture is still drawn if the reader closes the pipe early, as `head` does.
        if print_result.as_ref().is_err_and(|failure| failure.status != ExitStatus::OutputClosed) {
            return print_result;
        }
        match (self.picture_path, first_item) {
            (Some(path), Some(squares)) => WorkerPool::new(1, resources)?
                .run_job(|run| listing.draw_picture(*instance, &squares, run)?.save(path))?,
            (Some(_), None) => terminal::print_diagnostic(
                "warning",
                &format!("there is no {}, so no picture was drawn", self.item_kind),
            ),
            (None, _) => {}
        }
        print_result
    }
}

/// Prints `items`. Those before an error are still written.
fn write_buffered(
    items: impl Iterator<Item = boardcount::Result<Vec<Square>>>,
    write_item: ItemWriter,
) -> CliResult<()> {
    let (mut buffer, mut last_flush_time) = (Vec::new(), None::<Instant>);
    let mut result = Ok(());
    for item in items {
        let Ok(squares) = item.map_err(|error| result = Err(error)) else { break };
        write_item(&mut buffer, &squares);
        if buffer.len() > MAX_BUFFERED_BYTES || last_flush_time.is_none_or(|time| time.elapsed() > FLUSH_INTERVAL) {
            output::write_stdout(|out| out.write_all(&std::mem::take(&mut buffer)))?;
            last_flush_time = Some(Instant::now());
        }
    }
    output::write_stdout(|out| out.write_all(&buffer))?;
    Ok(result?)
}
