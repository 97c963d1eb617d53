// An MCP client on the official Go SDK. It takes the check, or makes one call.
//
//	go run . [--legacy] [--call JSON] (URL | COMMAND...)
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// step is what the tool next-check-step returns.
type step struct {
	Done      bool
	Step      string
	Method    string
	Params    json.RawMessage
	TimeoutMs int
}

// updates holds the latest update of a subscribed resource.
var updates = make(chan *mcp.ResourceUpdatedNotificationParams, 1)

// approve reads the redirect of the check's issuer, which approves at once. A real client opens a browser.
func approve(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	location, err := response.Location()
	if err != nil {
		return nil, err
	}
	query := location.Query()
	return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
}

func connect(ctx context.Context, server []string, legacy bool) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "example-go", Version: "0.1.0"}, &mcp.ClientOptions{
		// A real client shows its user the form.
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
		ResourceUpdatedHandler: func(_ context.Context, update *mcp.ResourceUpdatedNotificationRequest) {
			select {
			case updates <- update.Params:
			default:
			}
		},
	})
	var transport mcp.Transport = &mcp.CommandTransport{Command: exec.Command(server[0], server[1:]...)}
	if strings.HasPrefix(server[0], "http://") || strings.HasPrefix(server[0], "https://") {
		oauth, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
			DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
				Metadata: &oauthex.ClientRegistrationMetadata{RedirectURIs: []string{"http://127.0.0.1/callback"}},
			},
			AuthorizationCodeFetcher: approve,
			RequestRefreshToken:      true,
		})
		if err != nil {
			return nil, err
		}
		transport = &mcp.StreamableClientTransport{Endpoint: server[0], OAuthHandler: oauth}
	}
	var options mcp.ClientSessionOptions
	if legacy {
		options.ProtocolVersion = "2025-11-25"
	}
	session, err := client.Connect(ctx, transport, &options)
	if err != nil {
		return nil, err
	}
	if _, err := listTools(ctx, session); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return session, nil
}

// listTools follows the pages for as long as the server offers more. The SDK sets no limit.
func listTools(ctx context.Context, session *mcp.ClientSession) (tools []*mcp.Tool, err error) {
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// firstUpdate subscribes, which the SDK does in the way of the session's revision, and waits.
func firstUpdate(ctx context.Context, session *mcp.ClientSession, params []byte) (any, error) {
	var wanted struct {
		URI           string
		Notifications struct{ ResourceSubscriptions []string }
	}
	if err := json.Unmarshal(params, &wanted); err != nil {
		return nil, err
	}
	uri := append(wanted.Notifications.ResourceSubscriptions, wanted.URI)[0]
	if err := session.Subscribe(ctx, &mcp.SubscribeParams{URI: uri}); err != nil {
		return nil, err
	}
	select {
	case update := <-updates:
		return update, session.Unsubscribe(ctx, &mcp.UnsubscribeParams{URI: uri})
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// call decodes params into the type that a method of the session takes.
func call[P, R any](ctx context.Context, method func(context.Context, *P) (R, error), params []byte) (any, error) {
	var decoded P
	if err := json.Unmarshal(params, &decoded); err != nil {
		return nil, err
	}
	return method(ctx, &decoded)
}

func send(ctx context.Context, session *mcp.ClientSession, method string, params []byte) (string, error) {
	var result any
	var err error
	switch method {
	case "tools/list":
		result, err = listTools(ctx, session)
	case "tools/call":
		result, err = call(ctx, session.CallTool, params)
	case "resources/read":
		result, err = call(ctx, session.ReadResource, params)
	case "prompts/get":
		result, err = call(ctx, session.GetPrompt, params)
	case "completion/complete":
		result, err = call(ctx, session.Complete, params)
	case "resources/subscribe", "subscriptions/listen":
		result, err = firstUpdate(ctx, session, params)
	default:
		err = fmt.Errorf("this client does not send %s", method)
	}
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(result)
	return string(text), err
}

func nextStep(ctx context.Context, session *mcp.ClientSession, answer map[string]any) (next step, err error) {
	reply, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "next-check-step", Arguments: answer})
	if err != nil {
		return next, err
	}
	text, err := json.Marshal(reply.StructuredContent)
	if err != nil || reply.IsError {
		return next, errors.Join(err, errors.New("next-check-step gave no step"))
	}
	err = json.Unmarshal(text, &next)
	return next, err
}

func takeStep(ctx context.Context, session *mcp.ClientSession, next step) map[string]any {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(next.TimeoutMs)*time.Millisecond)
	defer cancel()
	result, err := send(ctx, session, next.Method, next.Params)
	if err != nil {
		return map[string]any{"step": next.Step, "error": err.Error()}
	}
	return map[string]any{"step": next.Step, "result": result}
}

func takeCheck(ctx context.Context, server []string, legacy bool) error {
	answer := map[string]any{"features": []string{"subscriptions"}}
	// Some steps end the connection.
	for range 10 {
		session, err := connect(ctx, server, legacy)
		if err != nil {
			return err
		}
		for {
			next, err := nextStep(ctx, session, answer)
			if err != nil {
				break
			}
			if next.Done {
				return session.Close()
			}
			answer = takeStep(ctx, session, next)
		}
		_ = session.Close() // It has failed already.
	}
	return errors.New("the connection keeps failing")
}

func callOnce(ctx context.Context, server []string, legacy bool, params string) error {
	session, err := connect(ctx, server, legacy)
	if err != nil {
		return err
	}
	result, err := send(ctx, session, "tools/call", []byte(params))
	fmt.Println(session.InitializeResult().ProtocolVersion, result)
	return errors.Join(err, session.Close())
}

func main() {
	legacy := flag.Bool("legacy", false, "open with initialize")
	params := flag.String("call", "", "the params of a tools/call")
	flag.Parse()

	var err error
	switch {
	case flag.NArg() == 0:
		err = errors.New("give a URL, or the server's command")
	case *params == "":
		err = takeCheck(context.Background(), flag.Args(), *legacy)
	default:
		err = callOnce(context.Background(), flag.Args(), *legacy, *params)
	}
	if err != nil {
		log.Fatal(err)
	}
}
