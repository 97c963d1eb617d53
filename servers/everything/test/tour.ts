export const tour = () => ({
  calls: [
    ['echo', { message: 'hello' }],
    ['get-sum', { a: 1, b: 2 }],
    ['get-annotated-message', { messageType: 'error', includeImage: true }],
    ['get-structured-content', { location: 'Chicago' }],
    ['trigger-long-running-operation', { duration: 0.05, steps: 2 }],
    ['echo-headers', { region: 'Zürich', priority: 2, verbose: false }],
    ['trigger-list-change', { list: 'resources' }],
    ['greet', { name: 'Ann' }],
    ['slow_compute', { seconds: 0 }],
    ['json_schema_2020_12_tool', { email: 'ann@example.com' }],
    ...[
      ...[
        'get-env',
        'get-resource-links',
        'get-resource-reference',
        'get-tiny-image',
        'get-tiny-audio',
        'show-app',
      ],
      ...[
        'gzip-file-as-resource',
        'toggle-simulated-logging',
        'toggle-subscriber-updates',
        'trigger-log-messages',
      ],
      ...['trigger-resource-update', 'trigger-stream-resumption', 'get-client-report'],
      ...['next-check-step', 'probe-host'],
      ...['test_simple_text', 'test_image_content', 'test_audio_content', 'test_embedded_resource'],
      ...[
        'test_multiple_content_types',
        'test_tool_with_logging',
        'test_logging_tool',
        'test_tool_with_progress',
      ],
      ...['test_input_required_result_capabilities', 'test_reconnection'],
      ...['test_trigger_prompt_change', 'test_trigger_tool_change'],
    ].map((name) => [name, {}]),
    ['report-probe', { markers: [] }],
  ],
});

/** These need a capability of the client, belong to one era or to a step of the check, or fail on purpose. */
export const notToured = [
  'run-check-step',
  ...['get-roots-list', 'trigger-elicitation-request', 'trigger-url-elicitation', 'trigger-sampling-request'],
  ...['simulate-research-query', 'trigger-sampling-request-async', 'trigger-elicitation-request-async'],
  ...['trigger-ping', 'trigger-sampling-with-tools', 'trigger-multi-round-input'],
  ...['test_error_handling', 'test_sampling', 'test_missing_capability', 'test_elicitation'],
  ...['test_streaming_elicitation', 'test_elicitation_sep1034_defaults', 'test_elicitation_sep1330_enums'],
  ...['failing_job', 'protocol_error_job', 'confirm_delete', 'multi_input', 'test_tool_with_task'],
  ...[
    'elicitation',
    'sampling',
    'list_roots',
    'request_state',
    'tampered_state',
    'multiple_inputs',
    'multi_round',
  ].map((suffix) => `test_input_required_result_${suffix}`),
];

export const unportable = ['json_schema_2020_12_tool'];
